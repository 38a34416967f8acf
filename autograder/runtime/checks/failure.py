"""The ways that a check can end badly, kept apart: a wrong answer, an exception in student code, the author's slip."""

from collections.abc import Callable
from typing import Any

from autograder.runtime.protocol.messages import Raised

Draw = Callable[[Any], object]  # draws on a matplotlib Axes


class Failure(AssertionError):
    """A wrong answer.

    `got` is the offending value, by which mistakes are recognised. `pattern` is a hint that follows from the numbers,
    and so outranks the author's `hint`. `credit` is the share of the points still earned. `expected` and
    `changed_argument`, a position, tell the search for the faulty line what a repair has to achieve.
    """

    def __init__(
        self,
        message: str,
        *,
        got: Any,
        hint: str | None = None,
        pattern: str | None = None,
        credit: float = 0.0,
        figure: Draw | None = None,
        expected: Any = None,
        changed_argument: int | None = None,
    ) -> None:
        self.expected, self.changed_argument = expected, changed_argument
        self.message, self.got, self.credit, self.figure = message, got, credit, figure
        self.hint = pattern or hint or ""
        super().__init__(f"{message}\nHint: {self.hint}" if self.hint else message)


class Unsupported(BaseException):
    """The check does something that cannot cross to the worker. Not an `Exception`, so that it is never silent."""


class StudentError(BaseException):
    """A base of every exception relayed from the other process, beside the built-in type that it had there."""

    raised: Raised
    from_student: bool

    def __str__(self) -> str:
        return self.raised.message

    def __getattr__(self, name: str) -> Any:
        """`build` watches for this, since a check that asks with a default would test nothing."""
        raise AttributeError(f"{name} did not cross from the other process with the {type(self).__name__}")


LAST_RESULT = object()  # as `got`: whatever student code returned last


def require(condition: object, message: str, *, hint: str | None = None, figure: Draw | None = None) -> None:
    """Fail with `message` unless `condition` is true. `figure(ax)` is drawn only on failure."""
    __tracebackhide__ = True
    if not condition:
        raise Failure(message, got=LAST_RESULT, hint=hint, figure=figure)
