"""Takes the fingerprint of a wrong value or an exception."""

import re
import zlib
from typing import Any

import numpy as np

from autograder.runtime.model.fingerprint import Fingerprint
from autograder.runtime.protocol.codecs import is_array_like, to_array
from autograder.runtime.protocol.messages import Raised

_MAX_PARTS = 40
_MAX_SIZE = 1_000_000


def of_exception(raised: Raised) -> Fingerprint:
    # The wording differs between versions of numpy, but the shapes and names in it do not.
    details = re.findall(r"\b\d+\b|NoneType", raised.message)[:20]
    return Fingerprint(" ".join([raised.types[0], *details]))


def of_value(value: Any, topic: str = "") -> Fingerprint:
    measures: list[tuple[float, float, float]] = []
    return Fingerprint(topic + _outline(value, measures, 0), measures)


def _outline(value: Any, measures: list[tuple[float, float, float]], depth: int) -> str:
    if len(measures) > _MAX_PARTS or depth > 4:
        return "..."
    if is_array_like(value):
        try:
            value = to_array(value)
        except ValueError:  # a sparse matrix too large to make dense
            return "object"
    if isinstance(value, dict):
        keys = sorted(key for key in value if isinstance(key, str))[:_MAX_PARTS]
        return "{" + ",".join(f"{key[:20]}:{_outline(value[key], measures, depth + 1)}" for key in keys) + "}"
    if isinstance(value, (list, tuple)) and not all(isinstance(item, (int, float, np.number)) for item in value):
        return "[" + ",".join(_outline(item, measures, depth + 1) for item in value[:_MAX_PARTS]) + "]"
    if value is None or isinstance(value, str):
        return str(value)[:80]
    if not isinstance(value, (int, float, list, tuple, np.ndarray, np.generic)):
        return "object"
    array = np.asarray(value)
    if array.dtype.kind not in "biuf" or array.size > _MAX_SIZE:
        return f"other{array.shape}"
    flat = array.astype(float).ravel()
    finite = np.isfinite(flat)
    oddities = finite.tobytes() + np.isnan(flat).tobytes()
    flat = np.where(finite, flat, 0).clip(-1e150, 1e150)
    angles = np.arange(1, flat.size + 1)
    sums = (np.abs(flat).sum(), flat @ np.sin(angles), flat @ np.cos(angles * 0.7))
    measures.append((float(f"{sums[0]:.9g}"), float(f"{sums[1]:.9g}"), float(f"{sums[2]:.9g}")))
    kind = "" if array.dtype.kind == "f" else "i"
    return f"{array.shape}{kind}" + ("" if finite.all() else f"!{zlib.crc32(oddities):x}")
