"""A submission as a person reads it: its files, its notebooks and its written answers. Nothing here runs any of it."""
