"""Work in, Route out: assess, adjust, select. Nothing here reads a file or a variable; `aunx.dispatch` does that."""
