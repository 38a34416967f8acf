"""What a request can ask for."""

import copy
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

BINARY = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "and", "or", "xor")
ARITHMETIC = (*BINARY, *(f"i{name}" for name in BINARY), "neg", "pos", "abs", "invert")
OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": lambda function, /, *args, **kwargs: function(*args, **kwargs),
    "same": lambda value: value,
    "array": np.asarray,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    **{name: getattr(operator, f"__{name}__") for name in (*ARITHMETIC, "getitem", "setitem", "delitem", "contains")},
    **{
        f.__name__: f
        for f in (getattr, setattr, delattr, isinstance, issubclass, len, iter, next, str, repr, float, int)
    },
}
