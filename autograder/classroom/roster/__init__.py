"""The class list: reading it, and giving each submission to the people on it."""
