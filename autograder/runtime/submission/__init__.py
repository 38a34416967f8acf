"""Reads what a student handed in, and finds the work in it."""
