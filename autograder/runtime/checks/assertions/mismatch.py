"""What the assertions share: reading a student's value as numbers, and saying how it differs."""

import reprlib
from collections.abc import Collection
from typing import Any

import numpy as np

from autograder.runtime.checks.assertions import patterns
from autograder.runtime.checks.assertions.patterns import Array
from autograder.runtime.checks.failure import Failure
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.protocol.codecs import codec_of, is_array_like, to_array


class Mismatch(Exception):
    def __init__(self, message: str, pattern: str | None = None) -> None:
        self.message, self.pattern = message, pattern

    def failure(self, got: Any, hint: str | None, **details: Any) -> Failure:
        return Failure(self.message, got=got, hint=hint, pattern=self.pattern, **details)


def numbers(value: Any, name: str) -> Array:
    """`value` as an array of numbers."""
    if value is None:
        raise Mismatch(f"{name} is None.", patterns.missing_return(value))
    try:
        array = to_array(value)
    except (ValueError, TypeError, Failure):
        array = None
    if array is None or array.dtype.kind not in "biufc":
        raise Mismatch(f"{name} should be a number or an array of numbers, but is {brief(value)}.")
    return array


def shaped_like(value: Any, expected: Array, name: str) -> Array:
    array = numbers(value, name)
    if array.shape != expected.shape:
        have = f"has shape {array.shape}" if array.ndim else "is a single number"
        want = f"shape {expected.shape}" if expected.ndim else "a single number"
        raise Mismatch(f"{name} {have}; expected {want}.", patterns.misshapen(array, expected))
    return array


def expect_items(actual: Any, count: int, name: str) -> None:
    is_sequence = isinstance(actual, (tuple, list)) or (is_array_like(actual) and actual.ndim > 0)
    if not is_sequence or (actual.shape[0] if is_array_like(actual) else len(actual)) != count:
        pattern = patterns.missing_return(actual)
        raise Mismatch(f"{name} should be {count} values, but is {brief(actual)}.", pattern)


def expect_keys(actual: Any, keys: Collection[Any], name: str) -> None:
    if not isinstance(actual, dict) or set(actual) != set(keys):
        pattern = patterns.missing_return(actual)
        raise Mismatch(f"{name} should be a dict with keys {list(keys)}, but is {brief(actual)}.", pattern)


def brief(value: Any) -> str:
    if isinstance(value, Handle):
        return f"an object of type {value._type_name}"
    codec = codec_of(value)
    if codec and codec.to_array:
        dtype = "float64" if codec.columns else str(value.dtype)
        return f"{codec.noun} of shape {tuple(value.shape)}" + (f" and dtype {dtype}" if dtype != "float64" else "")
    if isinstance(value, dict):
        return f"a dict with keys {reprlib.repr(list(value))}"
    if isinstance(value, (tuple, list)):
        return f"a {'tuple' if isinstance(value, tuple) else 'list'} of {len(value)} items"
    return "a huge integer" if isinstance(value, int) and value.bit_length() > 200 else reprlib.repr(value)


def position(flat_index: int, shape: tuple[int, ...]) -> str:
    return f"[{', '.join(str(i) for i in np.unravel_index(flat_index, shape))}]"


def distinct(a: Any, b: Any) -> tuple[str, str]:
    """Two numbers, with just enough digits to tell them apart."""
    digits = next((n for n in range(4, 17) if f"{a:.{n - 1}g}" != f"{b:.{n - 1}g}"), 17)
    return f"{a:.{digits}g}", f"{b:.{digits}g}"
