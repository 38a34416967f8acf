"""Finds submissions that share too much of what is rare in their class. It changes no score."""
