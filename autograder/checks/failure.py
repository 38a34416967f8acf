"""The ways that a check can end badly, kept apart: a wrong answer, an exception in student code, the author's slip."""

import builtins
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.protocol.messages import Raised

Draw = Callable[[Any], object]  # draws on a matplotlib Axes


class Failure(AssertionError):
    """A wrong answer.

    `got` is the offending value, by which mistakes are recognised. `pattern` is a hint that follows from the numbers,
    and so outranks the author's `hint`. `credit` is the share of the points still earned.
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
    ) -> None:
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


LAST_RESULT = object()  # as `got`: whatever student code returned last


def require(condition: object, message: str, *, hint: str | None = None, figure: Draw | None = None) -> None:
    """Fail with `message` unless `condition` is true. `figure(ax)` is drawn only on failure."""
    __tracebackhide__ = True
    if not condition:
        raise Failure(message, got=LAST_RESULT, hint=hint, figure=figure)


def builtin_exception(names: Sequence[str]) -> type[BaseException]:
    """The first of `names` that both processes know."""
    for name in names:
        known = np.linalg.LinAlgError if name == "LinAlgError" else getattr(builtins, name, None)
        if isinstance(known, type) and issubclass(known, (Exception, SystemExit)) and "Group" not in name:
            return known
    return Exception


@functools.cache
def mirror(name: str, *bases: str) -> type[BaseException]:
    """What stands in a check for an exception class that the student's module defines."""
    return type(name, (builtin_exception(bases),), {})


def relayed(raised: Raised, own_classes: dict[str, list[str]], from_student: bool) -> BaseException:
    """`raised` as an exception that `pytest.raises` can catch by its built-in type or by the module's own classes."""
    own = [mirror(name, *own_classes[name]) for name in dict.fromkeys(raised.types) if name in own_classes]
    builtin = builtin_exception(raised.types)
    bases = own if any(issubclass(base, builtin) for base in own) else [*own, builtin]
    name = next((name for name in raised.types if name.isidentifier()), "Exception")
    kind: Any
    try:
        kind = type(name, (StudentError, *bases), {})
    except TypeError:  # bases that Python cannot combine
        kind = type(name, (StudentError, builtin), {})
    error: StudentError = kind.__base__.__new__(kind)  # some built-in types' constructors want more than a message
    error.raised, error.args, error.from_student = raised, (raised.message,), from_student
    return error
