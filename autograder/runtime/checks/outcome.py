"""What one run of a check comes to, in words that a student can act on."""

import re
import traceback
import unittest
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pytest

from autograder.runtime.checks import decorators, fingerprint
from autograder.runtime.checks.assertions import patterns
from autograder.runtime.checks.assertions.mismatch import brief
from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.failure import LAST_RESULT, Draw, Failure, StudentError, Unsupported
from autograder.runtime.model.fingerprint import Fingerprint
from autograder.runtime.model.source import TraceLine
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.messages import Raised
from autograder.runtime.text import printable
from autograder.runtime.worker.client import Stopped

# pytest's account of every subexpression, and addresses, say nothing to a student.
_INTROSPECTION = re.compile(r"\n *\+ +(where|and) .*| at 0x[0-9a-fA-F]+|\n *Use -v.*")
_STOP_HINTS = {Status.TIMEOUT: "Look for a loop that never ends, or Python loops where one numpy operation would do."}
_EXCEPTION_HINTS = {
    "RecursionError": "A function keeps calling itself, or recurses deeper than Python allows.",
    "SystemExit": "Return a value instead of calling exit().",
    "PermissionError": "Graded code can use only the files in its own folder: no network and no other programs.",
}


@dataclass
class Outcome:
    status: Status = Status.PASSED
    credit: float = 0.0
    message: str = ""
    hint: str = ""
    frames: list[TraceLine] = field(default_factory=list)
    fingerprint: Fingerprint | None = None
    figures: list[Draw] = field(default_factory=list)
    subject: str = ""  # the definition that it went wrong in
    printed: str = ""
    leaderboard: Any = None
    error: BaseException | None = None
    is_clamped: bool = False  # `set_score` was given more than the weight

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED


def judge(function: Any, execution: Execution, error: BaseException | None) -> Outcome:
    """The outcome of the check `function`, which has just returned or raised `error`."""
    score, error = decorators.take(function, "__score__"), execution.fatal or error
    weight, is_clamped = decorators.worth(function) or 0, False
    try:
        is_clamped = not error and score is not None and float(score) > weight + 1e-6
        if not error and (credit := decorators.credit(score, weight)) < 1:
            error = Failure(f"The check awarded {credit:.0%} of its points.", got=credit, credit=credit)
    except Exception as unusable:
        error = unusable
    outcome = _explain(error, execution) if error else Outcome(credit=1.0)
    outcome.leaderboard = decorators.leaderboard_value(decorators.take(function, "__leaderboard_value__"))
    outcome.error, outcome.is_clamped = error, is_clamped
    outcome.subject = outcome.subject or _innermost(outcome.frames, execution.last_call.name)
    return outcome


def _innermost(frames: list[TraceLine], default: str) -> str:
    return next((line.function for line in reversed(frames) if not line.function.startswith("<")), default)


def _explain(error: BaseException, execution: Execution) -> Outcome:
    call = execution.last_call
    subject = call.name or "Your code"
    if isinstance(error, Stopped):
        message = f"{subject} {error.how}."
        return Outcome(error.status, 0, message, _STOP_HINTS.get(error.status, ""), error.frames)
    if isinstance(error, StudentError) and error.from_student:
        return _explain_exception(error.raised, subject, execution.names)
    if isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)):
        return Outcome(Status.SKIPPED, 0, f"The check was skipped, so it earns nothing: {error}")
    if execution.root_cause and not isinstance(error, Unsupported):  # whatever went wrong follows from that
        return _explain_exception(execution.root_cause, subject, execution.names)
    if type(error).__name__ == "GradcheckError":
        message = f"The gradient from {subject} disagrees with finite differences. {printable(str(error), 600)}"
        return Outcome(Status.WRONG, 0, message.strip(), "", [], fingerprint.of_value(message[-80:], "gradcheck"))
    if isinstance(error, Failure):
        got, topic = error.got, ""
        if got is LAST_RESULT:
            got, topic = call.result, re.sub(r"[^a-z]", "", error.message)[:40]
        figures = [error.figure] if error.figure else []
        return Outcome(
            Status.WRONG, error.credit, error.message, error.hint, [], fingerprint.of_value(got, topic), figures
        )
    hint = patterns.MISSING_RETURN if call.arguments and call.result is None and "None" in str(error) else ""
    if isinstance(error, (AssertionError, pytest.fail.Exception)):
        message = _INTROSPECTION.sub("", str(error)).strip() or f"An assertion failed after the call to {subject}."
        return Outcome(
            Status.WRONG, 0, message, hint, [], fingerprint.of_value(call.result, f"assert {execution.requests}")
        )
    if isinstance(error, Unsupported):
        return Outcome(Status.ERROR, 0, f"The check cannot run: {error}.")
    summary = "".join(traceback.format_exception_only(error)).strip()
    if not execution.requests:
        return Outcome(
            Status.ERROR, 0, f"The check itself failed, which is not your fault. Please tell the staff. {summary}"
        )
    message = f"The check could not use what {subject} gave it, which is {brief(call.result)}. {summary}"
    if call.ended_in_callback:
        message = f"{subject} called the function that it was given, which failed on those arguments. {summary}"
    return Outcome(Status.WRONG, 0, message, hint, [], fingerprint.of_value(call.result, "unusable"))


def _explain_exception(raised: Raised, subject: str, own_names: Collection[str]) -> Outcome:
    kind = raised.types[0] if raised.types else "Exception"
    culprit = _innermost(raised.frames, subject)
    if name := raised.missing:
        hint = "Check its spelling and indentation" + (", and that it is set." if "." in name else ".")
        if raised.similar and raised.similar not in own_names:
            hint = f"There is a {raised.similar}: the name has to match exactly."
        # Unlike a function, an attribute may be missing because of an error in an earlier question.
        status, seen = (Status.RAISED, fingerprint.of_value(name)) if "." in name else (Status.MISSING, None)
        return Outcome(status, 0, f"{name} is not defined.", hint, fingerprint=seen, subject=name)
    if kind == "NotImplementedError":
        return Outcome(
            Status.UNFINISHED, 0, f"{culprit} is not written yet: it raises NotImplementedError.", "", raised.frames
        )
    if "DefaultCPUAllocator" in raised.message:  # PyTorch raises a RuntimeError
        return Outcome(Status.MEMORY, 0, f"{culprit} ran out of memory.", "", raised.frames)
    if "MemoryError" in raised.types:
        return Outcome(Status.MEMORY, 0, f"{culprit} ran out of memory. {raised.message}".strip(), "", raised.frames)
    if kind == "TooLarge":
        return Outcome(Status.WRONG, 0, f"The result of {subject} was refused: {raised.message}.")
    if kind == "SyntaxError":
        return Outcome(Status.RAISED, 0, f"{culprit} cannot be read. {raised.message}", "", raised.frames)
    message = f"{culprit} raised {kind}" + (f": {raised.message}" if raised.message else ".")
    return Outcome(
        Status.RAISED, 0, message, _EXCEPTION_HINTS.get(kind, ""), raised.frames, fingerprint.of_exception(raised)
    )
