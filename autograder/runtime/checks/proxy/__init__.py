"""Makes `student` and `reference` act as modules, although they are in another process or only a recording."""
