"""What a check can use, and how one check is run."""
