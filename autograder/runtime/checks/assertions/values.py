"""Assertions on values."""

import datetime
import itertools
from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions import patterns
from autograder.runtime.checks.assertions.arrays import Tolerance, compare_arrays, is_same_item
from autograder.runtime.checks.assertions.mismatch import (
    Mismatch,
    brief,
    expect_items,
    expect_keys,
)
from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.failure import Failure
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.checks.proxy.imports import ImportedName
from autograder.runtime.protocol.codecs import is_array_like

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    name: str | None = None,
    hint: str | None = None,
) -> None:
    """Fail unless `actual` has the structure, shapes, labels and values of `expected`."""
    __tracebackhide__ = True
    actual = actual._resolve() if type(actual) is ImportedName else actual
    try:
        _compare(actual, expected, name or result_name(), Tolerance(rtol, atol))
    except Mismatch as mismatch:
        raise mismatch.failure(actual, hint, expected=expected) from None


def assert_unchanged(
    function: Callable[..., Any], *args: Any, allow: Collection[int] = (), hint: str | None = None
) -> Any:
    """Return what a student's function does, unless it changes an argument whose position is not in `allow`."""
    __tracebackhide__ = True
    result = function(*args)
    call = current_or_blank().last_call
    for index in call.changed:
        if index not in allow:
            which = f"its {_ORDINALS[index]} argument" if index < len(_ORDINALS) else f"argument {index + 1}"
            message = f"{call.name} changed {which}, which belongs to its caller."
            hint = hint or patterns.CHANGED_ARGUMENT
            raise Failure(message, got=f"changed argument {index}", hint=hint, changed_argument=index)
    return result


def unpack(result: Any, *names: str) -> Any:
    """Return `result`, once it is known to hold one value for each of `names`."""
    __tracebackhide__ = True
    if not isinstance(result, (tuple, list)) or len(result) != len(names):
        message = f"{result_name()} should be {len(names)} values ({', '.join(names)}), but is {brief(result)}."
        shape = f"{len(result)} values" if isinstance(result, (tuple, list)) else type(result).__name__
        raise Failure(message, got=shape, pattern=patterns.missing_return(result))
    return result


def result_name() -> str:
    call = current_or_blank().last_call
    return call.name if call.is_read else f"The result of {call.name}" if call.name else "The result"


def _compare(actual: Any, expected: Any, name: str, tolerance: Tolerance) -> None:
    if is_array_like(expected):  # first, because one kind of sparse matrix is a dict
        compare_arrays(actual, expected, name, tolerance)
    elif isinstance(expected, dict):
        expect_keys(actual, expected, name)
        for key in expected:
            _compare(actual[key], expected[key], f"{name}[{key!r}]", tolerance)
    elif isinstance(expected, (tuple, list)) and not _is_table(expected):
        expect_items(actual, len(expected), name)
        actual = list(actual)  # a Series would look its items up by label
        try:
            for index, item in enumerate(expected):
                _compare(actual[index], item, _item_name(name, index, expected), tolerance)
        except Mismatch as mismatch:
            if len(expected) <= 4 and any(_agree(o, expected, tolerance) for o in itertools.permutations(actual)):
                mismatch.pattern = patterns.OUTPUT_ORDER
            raise
    elif expected is None or isinstance(expected, (str, bytes, set, frozenset, datetime.date, datetime.timedelta)):
        if isinstance(actual, Handle) or is_array_like(actual) or not is_same_item(actual, expected):
            raise Mismatch(f"{name} is {brief(actual)}; expected {brief(expected)}.")
    else:
        compare_arrays(actual, expected, name, tolerance)


def _item_name(name: str, index: int, expected: Any) -> str:
    if fields := getattr(expected, "_fields", None):
        return str(fields[index])
    if isinstance(expected, tuple) and name.startswith("The result of ") and index < len(_ORDINALS):
        return f"The {_ORDINALS[index]} value returned by {name.removeprefix('The result of ')}"
    return f"{name}[{index}]"


def _is_table(items: Any) -> bool:
    """A list of numbers, or of lists of them, is an array written out. A tuple is several results."""
    rows = [item for item in items if not isinstance(item, (int, float, np.number))]
    if not rows:
        return isinstance(items, list)
    same_length = len(rows) == len(items) and all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows)
    return isinstance(items, list) and same_length and all(map(_is_table, rows))


def _agree(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    try:
        for item, wanted in zip(actual, expected):
            _compare(item, wanted, "", tolerance)
    except Mismatch:
        return False
    return True
