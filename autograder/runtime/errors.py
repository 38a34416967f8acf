"""Errors that end a command with one plain message instead of a traceback."""


class UsageError(Exception):
    """A wrong call, or a machine that cannot do what was asked."""


class GraderFault(Exception):
    """Grading failed through a fault of ours or of the machine. It must never become a score, nor be cached."""


class DamagedBundle(GraderFault):
    """A file of the built assignment is not as it was built."""

    def __str__(self) -> str:
        return f"The built assignment is damaged: {self.args[0]} is missing or has changed."


class RehearsalFailed(GraderFault):
    """The reference misses full marks when it is graded as a student's work is."""


class Unconfinable(UsageError):
    """This machine cannot confine student code."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"Student code cannot be confined on this machine: {self.reason}. Grade on Linux 5.13 or newer with "
            "libseccomp, or pass --trust if these submissions may do anything that you can."
        )


class BrokenAssignment(UsageError):
    """Something that the assignment's author has to fix."""


class UnsoundChecks(BrokenAssignment):
    """The checks run, but fail the reference or pass the stub."""
