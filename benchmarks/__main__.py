"""Times every command and hook. Name some parts to run only those; `python -m benchmarks.PART --help` has more."""

import argparse
import os
import pkgutil
import platform
import sys
from importlib import import_module

import benchmarks

modules = (
    import_module(f"benchmarks.{found.name}")
    for found in pkgutil.iter_modules(benchmarks.__path__)
    if found.name[0] != "_"
)
PARTS = {module.__name__.partition(".")[2]: module for module in modules if hasattr(module, "main")}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"no such part: {', '.join(sorted(unknown))}")
print(f"Python {platform.python_version()} on {sys.platform} {platform.machine()}, {os.cpu_count()} cores")
for name in chosen:
    print(f"\n=== {name}", flush=True)
    PARTS[name].main([])
