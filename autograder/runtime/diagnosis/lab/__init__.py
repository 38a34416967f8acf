"""The side of a diagnosis that sits beside the student's code: it watches that code run, and tries edits of it."""
