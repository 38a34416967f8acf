"""A course as its author keeps it on disk."""
