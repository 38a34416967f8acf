"""Compares one array, tensor, table or sparse matrix with the expected one."""

import contextlib
import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions import patterns
from autograder.runtime.checks.assertions.mismatch import Mismatch, brief, distinct, position, shaped_like
from autograder.runtime.checks.assertions.patterns import Array
from autograder.runtime.checks.assertions.precision import precision_for
from autograder.runtime.checks.failure import Failure
from autograder.runtime.protocol.codecs import codec_of, is_array_like, to_array
from autograder.runtime.protocol.codecs.codec import Codec

_CHUNK = 2**16  # values at a time, since comparing takes several temporary arrays


@dataclass(frozen=True)
class Tolerance:
    """None stands for what suits the values' precision."""

    rtol: float | None = None
    atol: float | None = None

    def for_values(self, actual: Any, expected: Any) -> tuple[float, float]:
        usual = precision_for(actual, expected)
        return usual.rtol if self.rtol is None else self.rtol, usual.atol if self.atol is None else self.atol


def compare_arrays(actual: Any, expected: Any, name: str, tolerance: Tolerance) -> None:
    codec = codec_of(expected)
    if codec and codec.labels:
        _compare_labels(actual, expected, codec, name)
    if codec and codec.columns:
        for (label, got), (_, wanted) in zip(codec.columns(actual), codec.columns(expected)):
            _compare_values(got, wanted, f"{name}[{label!r}]", tolerance, may_be_missing=True)
    else:
        _compare_values(actual, expected, name, tolerance, may_be_missing=bool(codec and codec.labels))


def _compare_labels(actual: Any, expected: Any, codec: Codec, name: str) -> None:
    assert codec.labels
    if codec_of(actual) is not codec:
        raise Mismatch(f"{name} should be {codec.noun}, but is {brief(actual)}.", patterns.missing_return(actual))
    if len(actual) != len(expected):
        raise Mismatch(f"{name} has {len(actual)} rows; expected {len(expected)}.")
    found = codec.labels(actual)
    for axis, wanted in codec.labels(expected).items():
        got = found[axis]
        if len(got) == len(wanted) and all(map(is_same_item, got, wanted)):
            continue
        message = f"{name} has the {axis} {reprlib.repr(got)}; expected {reprlib.repr(wanted)}."
        first = next((index for index, pair in enumerate(zip(got, wanted)) if not is_same_item(*pair)), 0)
        if first >= reprlib.aRepr.maxlist:
            message += f" At position {first}, {brief(got[first])} stands for {brief(wanted[first])}."
        is_shuffled = sorted(map(str, got)) == sorted(map(str, wanted)) and list(map(str, got)) != list(
            map(str, wanted)
        )
        raise Mismatch(message, "These are the right labels in another order." if is_shuffled else None)


def _compare_values(actual: Any, expected: Any, name: str, tolerance: Tolerance, may_be_missing: bool) -> None:
    want = to_array(expected)
    if want.dtype.kind not in "biufc" and not (want.dtype.hasobject and not is_array_like(expected)):
        return _compare_items(actual, want, name)
    got = shaped_like(actual, want, name)
    # A column's dtype follows from its history, as when a missing value has been dropped.
    needs_integers = is_array_like(expected) and want.dtype.kind in "iu" and not may_be_missing
    if needs_integers and got.dtype.kind not in "iu" and got.size:
        raise Mismatch(f"{name} has dtype {got.dtype}; expected integers.")
    rtol, atol = tolerance.for_values(actual, expected)
    kind = np.result_type(got, want, float)
    wrong, worst, worst_error = 0, 0, -1.0
    with np.errstate(all="ignore"):
        for start in range(0, want.size, _CHUNK):
            a, b = (array.flat[start : start + _CHUNK].astype(kind, copy=False) for array in (got, want))
            error = np.abs(a - b)
            right = (error <= atol + rtol * np.abs(b)) & np.isfinite(b) | (a == b)
            if may_be_missing:
                right |= np.isnan(a) & np.isnan(b)
            if not right.all():
                wrong += int(np.count_nonzero(~right))
                error = np.where(right, -1, np.nan_to_num(error, nan=np.inf))
                if error.max() > worst_error:
                    worst, worst_error = start + int(error.argmax()), error.max()
        if not wrong:
            return None
        got, want = got.astype(kind, copy=False), want.astype(kind, copy=False)
        measured, pattern = patterns.wrong_values(got, want) if kind == np.float64 else ("", None)
    wanted, found = distinct(want.flat[worst], got.flat[worst])
    if not want.ndim:
        raise Mismatch(f"{name} is {found}; expected {wanted}.{measured}", pattern)
    raise Mismatch(
        f"{name} has {wrong} wrong of {want.size} values. "
        f"Worst, at {position(worst, want.shape)}: expected {wanted}, got {found}.{measured}",
        pattern,
    )


def items_shaped_like(value: Any, expected: Array, name: str) -> Array:
    """`value` as an array of text, dates or the like."""
    with contextlib.suppress(ValueError, Failure):  # a ragged list
        if (items := to_array(value)).shape == expected.shape:
            return items
    raise Mismatch(f"{name} should have shape {expected.shape}, but is {brief(value)}.", patterns.missing_return(value))


def _compare_items(actual: Any, want: Array, name: str) -> None:
    got = items_shaped_like(actual, want, name)
    wrong = [index for index, pair in enumerate(zip(got.flat, want.flat)) if not is_same_item(*pair)]
    if wrong:
        wanted, found = (brief(array.reshape(-1)[wrong[0] :][:1].tolist()[0]) for array in (want, got))
        where = position(wrong[0], want.shape)
        raise Mismatch(
            f"{name} has {len(wrong)} wrong of {want.size} values. At {where}: expected {wanted}, got {found}."
        )


def is_same_item(a: Any, b: Any) -> bool:
    if isinstance(a, (float, np.floating)) and isinstance(b, (float, np.floating)):
        return bool(np.isclose(a, b, rtol=1e-6, atol=1e-9))
    try:
        return bool(np.array_equal(a, b) if is_array_like(a) or is_array_like(b) else a == b)
    except (TypeError, ValueError):  # pandas' NA has no truth
        return a is b
