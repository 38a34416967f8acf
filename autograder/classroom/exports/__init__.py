"""Reads what a platform exports: whose each file is, and when it came in."""
