"""What student code tried, in this process, that confinement stops."""

blocked_actions: set[str] = set()
