"""Tells the values that a pickle copies whole, and quickly."""

import pickle
import random
import re
from pathlib import PurePath
from typing import Any

import numpy as np

_NUMPY_CONSTANTS = (np.number, np.bool_, np.dtype, np.ufunc)
CONSTANTS = (type(None), type(...), int, float, complex, str, bytes, range, re.Pattern, PurePath, *_NUMPY_CONSTANTS)
_GENERATORS = (random.Random, np.random.RandomState, np.random.Generator)
_LIBRARY_DATA = {("pandas", "DataFrame"), ("pandas", "Series"), ("torch", "Tensor")}
_HOMES = ("builtins", "numpy", "pathlib", "re")  # of constants, as opposed to a course's subclasses
_MAX_BYTES = 2**23  # beyond which a fork is cheaper


def is_small_data(value: Any) -> bool:
    try:
        return _is_data(value) and len(pickle.dumps(value)) <= _MAX_BYTES
    except Exception:  # it holds itself, or a tensor in the middle of a graph
        return False


def _is_data(value: Any) -> bool:
    kind = type(value)
    if kind in (list, tuple, set, frozenset):
        return all(map(_is_data, value))
    if kind is dict:
        return all(map(_is_data, value.items()))
    if kind is np.ndarray:
        return not value.dtype.hasobject and value.nbytes <= _MAX_BYTES
    if (kind.__module__.partition(".")[0], kind.__name__) in _LIBRARY_DATA:
        return getattr(value, "grad_fn", None) is None
    return kind in _GENERATORS or (issubclass(kind, CONSTANTS) and kind.__module__.partition(".")[0] in _HOMES)
