"""Runs many grading jobs at once."""
