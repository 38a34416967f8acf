"""Cuts a failing call down to its fewest examples, taking the repaired code's answers as the right ones."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.arrays import arrays_in, is_close
from autograder.runtime.diagnosis.lab.watch import Call

_LONGEST_CASE = 160  # characters

# Calls the function with these arguments, repaired or not, and returns its result or its exception.
Attempt = Callable[[dict[str, Any], bool], Any]


def smallest_failure(call: Call, attempt: Attempt) -> str:
    """A sentence, if the call goes wrong only once there are several examples."""
    rows = [len(value) for value in call.arguments.values() if isinstance(value, np.ndarray) and value.ndim]
    if not rows or max(rows) < 3:
        return ""
    size = max(rows, key=lambda count: (rows.count(count), count))
    for count in (1, 2):
        arguments = {name: _first_rows(value, size, count) for name, value in call.arguments.items()}
        got, right = (attempt(copy.deepcopy(arguments), is_repaired) for is_repaired in (False, True))
        if isinstance(right, BaseException) or _agree(got, right) != (count == 1):
            return ""
    case = ", ".join(f"{name}={_written(value)}" for name, value in arguments.items())
    example = f", as in {call.code.co_name}({case})" if len(case) <= _LONGEST_CASE else ""
    return f"{call.code.co_name} is right for one example and wrong for two{example}."


def _first_rows(value: Any, size: int, count: int) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    short = value.round(1) if value.dtype.kind == "f" else value
    return short[:count] if value.ndim and len(value) == size else short


def _agree(got: Any, right: Any) -> bool:
    found, wanted = list(arrays_in(got)), list(arrays_in(right))
    return len(found) == len(wanted) and all(map(is_close, found, wanted))


def _written(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    return repr(value) if isinstance(value, (int, float, str)) else "?" * (_LONGEST_CASE + 1)
