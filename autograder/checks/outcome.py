"""What one run of a check comes to, in words that a student can act on."""

import re
import traceback
import unittest
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pytest

from autograder.checks import behaviour, decorators
from autograder.checks.assertions import patterns
from autograder.checks.assertions.mismatch import brief
from autograder.checks.attempt import Attempt
from autograder.checks.behaviour import Behaviour
from autograder.checks.failure import LAST_RESULT, Draw, Failure, StudentError, Unsupported
from autograder.protocol.messages import Raised
from autograder.worker.client import Stopped

# pytest's account of every subexpression, and addresses, say nothing to a student.
_INTROSPECTION = re.compile(r"\n *\+ +(where|and) .*| at 0x[0-9a-fA-F]+|\n *Use -v.*")
_STOP_HINTS = {"timeout": "Look for a loop that never ends, or Python loops where one numpy operation would do."}
_EXCEPTION_HINTS = {
    "RecursionError": "A function keeps calling itself, or recurses deeper than Python allows.",
    "SystemExit": "Return a value instead of calling exit().",
    "PermissionError": "Graded code can use only the files in its own folder: no network and no other programs.",
}


@dataclass
class Outcome:
    # passed, wrong, raised, unfinished, missing, timeout, crash, memory, skipped, or error for a fault in the check
    status: str = "passed"
    credit: float = 0.0
    message: str = ""
    hint: str = ""
    frames: list[tuple[str, str, str]] = field(default_factory=list)
    behaviour: Behaviour | None = None
    figures: list[Draw] = field(default_factory=list)
    subject: str = ""  # the definition that it went wrong in
    printed: str = ""
    leaderboard: Any = None
    error: BaseException | None = None

    @property
    def passed(self) -> bool:
        return self.status == "passed"


def judge(function: Any, attempt: Attempt, error: BaseException | None) -> Outcome:
    """The outcome of the check `function`, which has just returned or raised `error`."""
    score, error = decorators.take(function, "__score__"), attempt.fatal or error
    try:
        if not error and (credit := decorators.credit(score, getattr(function, "__weight__", 0))) < 1:
            error = Failure(f"The check awarded {credit:.0%} of its points.", got=credit, credit=credit)
    except Exception as unusable:
        error = unusable
    outcome = _explain(error, attempt) if error else Outcome(credit=1.0)
    outcome.leaderboard = decorators.leaderboard_value(decorators.take(function, "__leaderboard_value__"))
    outcome.error = error
    outcome.subject = outcome.subject or _innermost(outcome.frames, attempt.last_call.name)
    return outcome


def _innermost(frames: list[tuple[str, str, str]], default: str) -> str:
    return next((name for _, name, _ in reversed(frames) if not name.startswith("<")), default)


def _explain(error: BaseException, attempt: Attempt) -> Outcome:
    call = attempt.last_call
    subject = call.name or "Your code"
    if isinstance(error, Stopped):
        message = f"{subject} {error.how}."
        return Outcome(error.kind, 0, message, _STOP_HINTS.get(error.kind, ""), error.frames)
    if isinstance(error, StudentError) and error.from_student:
        return _explain_exception(error.raised, subject, attempt.names)
    if isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)):
        return Outcome("skipped", 0, f"The check was skipped, so it earns nothing: {error}")
    if isinstance(error, Failure):
        got, topic = error.got, ""
        if got is LAST_RESULT:
            got, topic = call.result, re.sub(r"[^a-z]", "", error.message)[:40]
        figures = [error.figure] if error.figure else []
        return Outcome("wrong", error.credit, error.message, error.hint, [], behaviour.of_value(got, topic), figures)
    hint = patterns.MISSING_RETURN if call.arguments and call.result is None and "None" in str(error) else ""
    if isinstance(error, (AssertionError, pytest.fail.Exception)):
        message = _INTROSPECTION.sub("", str(error)).strip() or f"An assertion failed after the call to {subject}."
        return Outcome("wrong", 0, message, hint, [], behaviour.of_value(call.result, f"assert {attempt.requests}"))
    if isinstance(error, Unsupported):
        return Outcome("error", 0, f"The check cannot run: {error}.")
    summary = "".join(traceback.format_exception_only(error)).strip()
    if not attempt.requests:
        return Outcome(
            "error", 0, f"The check itself failed, which is not your fault. Please tell the staff. {summary}"
        )
    message = f"The check could not use what {subject} gave it, which is {brief(call.result)}. {summary}"
    return Outcome("wrong", 0, message, hint, [], behaviour.of_value(call.result, "unusable"))


def _explain_exception(raised: Raised, subject: str, own_names: Collection[str]) -> Outcome:
    kind = raised.types[0] if raised.types else "Exception"
    culprit = _innermost(raised.frames, subject)
    if name := raised.missing:
        hint = "Check its spelling and indentation" + (", and that it is set." if "." in name else ".")
        if raised.similar and raised.similar not in own_names:
            hint = f"There is a {raised.similar}: the name has to match exactly."
        # Unlike a function, an attribute may be missing because of an error in an earlier question.
        status, seen = ("raised", behaviour.of_value(name)) if "." in name else ("missing", None)
        return Outcome(status, 0, f"{name} is not defined.", hint, behaviour=seen, subject=name)
    if kind == "NotImplementedError":
        return Outcome(
            "unfinished", 0, f"{culprit} is not written yet: it raises NotImplementedError.", "", raised.frames
        )
    if "MemoryError" in raised.types:
        return Outcome("memory", 0, f"{culprit} ran out of memory. {raised.message}".strip(), "", raised.frames)
    if kind == "TooLarge":
        return Outcome("wrong", 0, f"The result of {subject} was refused: {raised.message}.")
    if kind == "SyntaxError":
        return Outcome("raised", 0, f"{culprit} cannot be read. {raised.message}", "", raised.frames)
    message = f"{culprit} raised {kind}" + (f": {raised.message}" if raised.message else ".")
    return Outcome("raised", 0, message, _EXCEPTION_HINTS.get(kind, ""), raised.frames, behaviour.of_exception(raised))
