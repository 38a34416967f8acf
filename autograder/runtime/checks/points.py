"""Points other than all or nothing: a share of a check's weight, and a bonus above the maximum."""

from collections.abc import Callable
from typing import Any, TypeVar

from autograder.runtime.checks import decorators
from autograder.runtime.checks.failure import LAST_RESULT, Failure, Unsupported

Function = TypeVar("Function", bound=Callable[..., Any])


def award(share: float, message: str, *, hint: str | None = None) -> None:
    """End the check with `share` of its weight, from 0 to 1, and say why. With a share of 1 the check goes on."""
    __tracebackhide__ = True
    if share > 1 + 1e-9:
        raise Unsupported(f"award takes a share of the weight, from 0 to 1, but was given {share}")
    credit = decorators.credit(share, weight=1)
    if credit < 1 - 1e-9:  # shares that add up to 1 may miss it in the last digit
        raise Failure(message, got=LAST_RESULT, hint=hint, credit=credit)


def bonus(points: float) -> Callable[[Function], Function]:
    """In place of `@weight`: the check's points count towards the score, but not towards the maximum."""

    def mark(function: Function) -> Function:
        vars(function)["__bonus__"] = points
        return function

    return mark
