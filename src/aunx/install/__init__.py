"""What `aunx init` writes."""
