"""How exactly a result can be expected to agree, given the numbers that it was computed in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.protocol.codecs import codec_of, is_array_like


@dataclass(frozen=True)
class Precision:
    rtol: float  # of a value, wide enough for any order of operations
    atol: float
    steps: tuple[float, ...]  # of a central difference. Shorter ones span fewer kinks, but suffer more rounding
    rounding: float  # of an objective, relative to the size of its terms
    gradient_rtol: float


DOUBLE = Precision(1e-6, 1e-9, (1e-6,), 1e-14, 1e-5)
SINGLE = Precision(1e-4, 1e-5, (2e-3, 5e-4, 1.25e-4, 3e-5), 2e-7, 2e-3)
HALF = Precision(2e-2, 1e-2, (1e-1,), 4e-3, 1e-1)
_BY_NAME = {"float32": SINGLE, "complex64": SINGLE, "float16": HALF, "bfloat16": HALF}
_BY_NAME |= {"float64": DOUBLE, "complex128": DOUBLE}


def is_tensor(value: Any) -> bool:
    codec = codec_of(value)
    return bool(codec and codec.tag == "torch.tensor")


def precision_of(value: Any) -> Precision | None:
    """None unless `value` has a floating-point dtype."""
    has_dtype = is_array_like(value) or isinstance(value, np.generic)
    return _named(getattr(value, "dtype", "")) if has_dtype else None


def precision_for(actual: Any, expected: Any) -> Precision:
    """The expected value's own. But Python's and numpy's float64 are only defaults, so there the inputs decide.

    A student's choice of dtype counts only in PyTorch, whose default is float32, and never makes it coarser than that.
    """
    own = precision_of(expected)
    if own and (own is not DOUBLE or is_tensor(expected)):
        return own
    execution = current_or_blank()
    passed = {_named(name) for name in execution.tensor_dtypes} | set(map(precision_of, execution.last_call.arguments))
    if is_tensor(actual) and precision_of(actual) is DOUBLE and DOUBLE in passed:
        return DOUBLE
    is_single_tensor = is_tensor(actual) and precision_of(actual) in (SINGLE, HALF) and DOUBLE not in passed
    return SINGLE if is_single_tensor or SINGLE in passed else DOUBLE


def _named(dtype: object) -> Precision | None:
    return _BY_NAME.get(str(dtype).removeprefix("torch.").lower())
