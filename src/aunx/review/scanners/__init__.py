"""The built-in scanners. Each registers through `aunx_register_scanners`, as a plugin's would."""
