"""Says why a check failed, and where. Nothing here changes a score."""
