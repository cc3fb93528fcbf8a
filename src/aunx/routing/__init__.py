"""Work in, Route out: assess, adjust, select. Only `aunx.dispatch` reads the user's files and variables."""
