"""What the Gradescope zip runs."""
