"""Checks only some questions, without losing sight of those that they build on."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from autograder.runtime.errors import UsageError
from autograder.runtime.model.bundle import Bundle, Check
from autograder.runtime.model.result import Result
from autograder.runtime.text import listing


def checks_of(bundle: Bundle, questions: Sequence[str]) -> list[Check]:
    for name in questions:
        if name not in bundle.config.questions:
            raise UsageError(f"There is no question {name!r}. The questions are: {', '.join(bundle.config.questions)}.")
    checks = [check for check in bundle.checks if not questions or check.question in questions]
    if questions and not checks and bundle.config.hand_marked.keys() >= set(questions):
        raise UsageError(f"A person marks {listing(tuple(questions))}, so there is nothing to check here.")
    return checks


def grade_questions(bundle: Bundle, checks: list[Check], grade: Callable[[list[Check]], Result]) -> Result:
    result = grade(checks)
    if result.passed or len(up_to := bundle.checks[: bundle.checks.index(checks[-1]) + 1]) == len(checks):
        return result
    # The cause may be in an earlier question, and then a hint about this one would mislead.
    return replace(result, checks=[entry for entry in grade(up_to).checks if entry.check in checks])
