"""Formats a `Result`. Nothing here computes a score."""
