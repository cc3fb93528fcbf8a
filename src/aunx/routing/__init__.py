"""Work in, Route out. Pure: nothing here runs project code or a model."""
