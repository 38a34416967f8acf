"""How a check ended."""

from enum import Enum


class Status(str, Enum):
    """The values are stored in class results, so they never change."""

    PASSED = "passed"
    WRONG = "wrong"  # the code ran, and gave a wrong answer
    RAISED = "raised"
    UNFINISHED = "unfinished"  # it raises the stub's NotImplementedError
    MISSING = "missing"  # the definition is not there
    TIMEOUT = "timeout"
    CRASH = "crash"
    MEMORY = "memory"
    SKIPPED = "skipped"
    ERROR = "error"  # a fault in the check, not in the student's code
