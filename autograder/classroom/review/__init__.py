"""`autograder review`: a local server for reading and marking a graded class. It reads the store, and writes marks."""
