"""Hints that follow from the numbers alone, in any assignment. Each states something observed, so none can be false."""

import statistics
from typing import Any

import numpy as np

from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.protocol.codecs import is_array_like

Array = np.ndarray[Any, Any]

MISSING_RETURN = "None comes from a path that ends without `return`, or with `return None`. Which does this input take?"
OUTPUT_ORDER = "These are the right values in another order. Compare your `return` with the docstring."
CHANGED_ARGUMENT = (
    "`-=`, `*=` and assigning to `a[...]` write into the caller's array, and so does doing that to another name for "
    "it. Work on a new array."
)


def missing_return(value: Any) -> str | None:
    """Only where the call itself gave None, rather than something that holds one."""
    call = current_or_blank().last_call
    return MISSING_RETURN if value is None and call.result is None and not call.is_read else None


def alike(actual: Any, expected: Any) -> bool:
    scale = np.abs(expected).max(initial=0)
    return np.shape(actual) == np.shape(expected) and np.allclose(actual, expected, rtol=1e-4, atol=1e-6 * scale)


def misshapen(actual: Array, expected: Array) -> str | None:
    if actual.ndim == 2 and actual.shape == expected.shape[::-1]:
        return "The values are right, but transposed." if alike(actual.T, expected) else "Its two axes are swapped."
    if actual.size == expected.size and alike(actual.ravel(), expected.ravel()):
        if actual.ndim > expected.ndim:
            return "The values are right, but there is an extra axis."
        return "The values are right, and only the shape differs."
    for axis in range(actual.ndim) if actual.ndim == expected.ndim + 1 else ():
        for reduce, word in ((np.sum, "summed"), (np.mean, "averaged")):
            if alike(reduce(actual, axis), expected):
                return f"It would be right if it were {word} over axis {axis}."
    for shape in _argument_shapes():
        if len(shape) == 2 and {actual.shape, expected.shape} == {shape[:1], shape[1:]}:
            per, other = ("row", "column") if actual.shape == shape[:1] else ("column", "row")
            return f"It has one value per {per} of the input, instead of one per {other}. Check the axis."
    return None


def wrong_values(actual: Array, expected: Array) -> tuple[str, str | None]:
    """A measurement to add to the message, which stays there even when a known mistake gives the hint; and a hint."""
    if not np.isfinite(expected).all():
        return "", None
    hint = _wrong_form(actual, expected)
    return ("", hint) if hint else _constant_factor(actual, expected)


def _wrong_form(actual: Array, expected: Array) -> str | None:
    if not np.isfinite(actual).all():
        return (
            "NaN and infinity come from an overflow, such as exp of a large number, from log(0) or from a division by "
            "zero. Find the first intermediate value that is not finite."
        )
    if not actual.any():
        return "Every value is zero." if actual.size > 1 else None
    if alike(-actual, expected):
        return "Every value has the right size and the wrong sign."
    if actual.ndim == 2 and alike(actual.T, expected):
        return "The values are right, but transposed."
    for axis in (0, 1) if actual.ndim == 2 and min(actual.shape) > 1 else ():
        if (
            np.allclose(expected.sum(axis), 1)
            and not np.allclose(actual.sum(axis), 1)
            and np.allclose(actual.sum(1 - axis), 1)
        ):
            right, wrong = ("rows", "columns") if axis else ("columns", "rows")
            return f"Your {wrong} sum to 1, and it is the {right} that should. Check the axis."
    if actual.ndim == 2 and len(actual) > 1 and np.allclose(expected.sum(1), 1) and np.isclose(actual.sum(), 1):
        return "The whole array sums to 1, and it is each row that should. Check the axis."
    if alike(actual, expected):
        return (
            "The values are close, but less precise than float64 allows, as with an added epsilon, rounding or float32."
        )
    return None


def _constant_factor(actual: Array, expected: Array) -> tuple[str, str | None]:
    largest = np.abs(expected).argmax()
    if not expected.flat[largest] or not actual.flat[largest]:
        return "", None
    factor = float(actual.flat[largest] / expected.flat[largest])
    if not alike(actual, factor * expected):
        return "", None
    size, way = (abs(factor), "large") if abs(factor) > 1 else (1 / abs(factor), "small")
    sign = " and has the wrong sign" if factor < 0 else ""
    said = f" {'Every value' if actual.size > 1 else 'It'} is {size:.4g} times too {way}{sign}"
    shapes = _argument_shapes()
    is_telling = np.unique(expected).size > 2  # any two numbers differ by a factor
    is_length = abs(size - round(size)) < 1e-4 * size and any(round(size) in shape for shape in shapes)
    if is_length and size > (1.5 if is_telling else 2.5):
        rows = statistics.mode(shape[0] for shape in shapes)
        what = "the batch size (the number of rows)" if round(size) == rows else "the length of an input's axis"
        return f"{said}, which is {what}.", "Is there a sum where a mean belongs, or a division too many or too few?"
    # A factor alone suggests no cause: a gradient that is overwritten instead of added up gives one too.
    return f"{said}." if is_telling else "", None


def wrong_curve(actual: Array, expected: Array | None = None) -> str | None:
    if not np.isfinite(actual).all() or (len(actual) > 1 and abs(actual[-1]) > 100 * abs(actual[0]) > 0):
        return "The loss diverges."
    if len(actual) < 2:
        return None
    if expected is not None and (shared := min(len(actual) - 1, len(expected))) > 1:
        if alike(actual[1 : shared + 1], expected[:shared]):
            return "Your curve is the right one, an epoch late: its first loss comes before any training."
        if len(expected) > shared and alike(actual[:shared], expected[1 : shared + 1]):
            return "Your curve is the right one, an epoch early: it leaves out the first loss."
    if expected is not None and not expected[-1] < expected[0]:
        return None
    if np.allclose(actual, actual[0], rtol=1e-9):
        return "The loss is flat, so the parameters that it is measured on never change."
    if (np.diff(actual) > 0).all():
        return "The loss rises in every epoch."
    return None


def _argument_shapes() -> list[tuple[int, ...]]:
    return [tuple(a.shape) for a in current_or_blank().last_call.arguments if is_array_like(a) and a.ndim]
