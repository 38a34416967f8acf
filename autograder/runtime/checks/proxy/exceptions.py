"""Rebuilds an exception from the other process, so that a check can catch it by its type."""

import builtins
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.runtime.checks.failure import StudentError
from autograder.runtime.protocol.messages import Raised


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
