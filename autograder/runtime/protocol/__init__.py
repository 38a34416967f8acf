"""What crosses between the grader and a worker, and in what form. Both sides import it."""
