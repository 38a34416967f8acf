"""Errors that end a command with one plain message instead of a traceback."""


class UsageError(Exception):
    """A wrong call, or a machine that cannot do what was asked."""


class GraderFault(Exception):
    """Grading failed through a fault of ours or of the machine. It must never become a score, nor be cached."""


class BrokenAssignment(UsageError):
    """Something that the assignment's author has to fix."""


class UnsoundChecks(BrokenAssignment):
    """The checks run, but fail the reference or pass the stub."""
