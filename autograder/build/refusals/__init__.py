"""Finds what would make an assignment unsound, before any student meets it."""
