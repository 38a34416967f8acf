"""Finds the numbers in any value, whichever library holds them."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from autograder.runtime.diagnosis.orders import Numbers

Array = np.ndarray[Any, Any]

_LIBRARIES = ("builtins", "numpy", "torch", "pandas")
_MAX_ITEMS = 64
_MAX_SIZE = 100_000


def library_of(value: Any) -> str:
    return str(type(value).__module__).partition(".")[0]


def as_array(value: Any) -> Array | None:
    """A number, array, tensor or frame as an array. It runs no method that a student wrote."""
    if type(value) is not np.ndarray:
        library = library_of(value)
        if library not in _LIBRARIES or not (isinstance(value, (int, float)) or hasattr(type(value), "shape")):
            return None
        try:
            value = np.asarray(value.detach() if library == "torch" and hasattr(value, "detach") else value)
        except (TypeError, ValueError, RuntimeError):
            return None
    return value if value.dtype.kind in "biuf" and value.size <= _MAX_SIZE else None


def arrays_in(value: Any, depth: int = 0) -> Iterator[Array]:
    """Each array in `value`. A list of like arrays or numbers is one array, and a tuple is several results."""
    if (array := as_array(value)) is not None:
        yield array
    elif isinstance(value, list) and (table := _as_table(value)) is not None:
        yield table
    elif depth < 3 and isinstance(value, (Mapping, list, tuple)):
        for item in list(value.values() if isinstance(value, Mapping) else value)[:_MAX_ITEMS]:
            yield from arrays_in(item, depth + 1)


def _as_table(items: list[Any]) -> Array | None:
    rows = [_as_table(item) if isinstance(item, list) else as_array(item) for item in items[:_MAX_SIZE]]
    shapes = {None if row is None else row.shape for row in rows}
    return np.array(rows) if len(shapes) == 1 and None not in shapes else None


def is_close(a: Array, b: Array, tolerance: float = 1e-3) -> bool:
    """By default looser than any check, since the checks have the last word."""
    return a.shape == b.shape and bool((np.abs(a.astype(float) - b) <= tolerance * (1e-3 + np.abs(b))).all())


def pack(value: Any) -> list[Numbers]:
    return [Numbers(array.shape, array.astype(float).tobytes()) for array in arrays_in(value)]


def unpack(numbers: list[Numbers]) -> list[Array]:
    return [np.frombuffer(entry.values).reshape(entry.shape) for entry in numbers]
