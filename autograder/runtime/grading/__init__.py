"""Grades one submission against a built bundle, and gives one `Result`."""
