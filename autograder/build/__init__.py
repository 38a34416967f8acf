"""Turns a course on disk into bundles, handouts and Gradescope zips."""
