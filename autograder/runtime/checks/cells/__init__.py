"""Runs a master notebook's test cells as checks: here in the grader, with the student's names reached by proxy."""
