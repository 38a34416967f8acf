"""The table of the types that cross by value: how each is encoded, compared and written back.

A library's rows are imported when one of its values is first met, so none of the libraries is a dependency.
"""

import contextlib
import functools
import importlib
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.runtime.protocol.codecs import generators, standard
from autograder.runtime.protocol.codecs.codec import Array, Codec

_LIBRARY_ROWS = {"torch": "torch_types", "pandas": "pandas_types", "scipy": "sparse_types"}
_MAX_DEPTH = 20
_KEPT_BYTES = 2**20  # a copy of an array is quicker to make than a digest, but takes memory


@functools.cache
def _rows(library: str) -> list[Codec]:
    if library not in _LIBRARY_ROWS:
        return standard.CODECS
    rows: list[Codec] = importlib.import_module(f"{__name__}.{_LIBRARY_ROWS[library]}").CODECS
    return rows


def import_codecs(libraries: Iterable[str]) -> None:
    """Now, for a process that will not be able to read this package later."""
    for library in libraries:
        with contextlib.suppress(ImportError):
            _rows(library)


def libraries_of(kind: type) -> set[str]:
    """The top-level packages that define `kind` and its bases."""
    return {str(base.__module__).partition(".")[0] for base in kind.__mro__}


@functools.lru_cache(maxsize=512)
def codec_of_type(kind: Any) -> Codec | None:
    if kind in generators.GENERATORS:  # a subclass may draw in its own way
        return generators.CODEC
    tables = [*sorted(libraries_of(kind) & _LIBRARY_ROWS.keys()), ""]
    return next((codec for table in tables for codec in _rows(table) if issubclass(kind, codec.types)), None)


def codec_of(value: Any) -> Codec | None:
    return codec_of_type(type(value))  # type: ignore[arg-type]


@functools.lru_cache(maxsize=128)
def codec_tagged(tag: str) -> Codec | None:
    return next((codec for codec in (generators.CODEC, *_rows(tag.partition(".")[0])) if codec.tag == tag), None)


def is_array_like(value: Any) -> bool:
    codec = codec_of(value)
    return bool(codec and codec.to_array)


def to_array(value: Any) -> Array:
    """`np.asarray`, which also reads sparse matrices and tensors that need gradients, alone or in lists."""
    codec = codec_of(value)
    if codec and codec.to_array:
        return codec.to_array(value)
    if isinstance(value, (list, tuple)) and len(value) and not isinstance(value[0], (int, float, np.generic)):
        return np.asarray([to_array(item) for item in value])
    return np.asarray(value)


def summary(value: Any, alive: list[Any], depth: int = 0) -> Any:
    """Differs once `value` or anything in it has changed. `alive` gets the objects that it knows by their ids."""
    if type(value) is np.ndarray and not value.dtype.hasobject:
        if value.nbytes <= _KEPT_BYTES:
            return value.shape, value.dtype, value.tobytes()
        return value.shape, value.dtype, zlib.crc32(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
    if value is None or type(value) in (bool, int, str, bytes):
        return value
    if isinstance(value, float):
        return value.hex()  # so that NaN equals NaN
    codec = codec_of(value)
    if not codec or depth > _MAX_DEPTH:
        alive.append(value)
        return id(value)
    if codec.split:
        parts = codec.split(value)
    elif isinstance(value, (np.ndarray, np.generic)):
        parts = (value.shape, *value.flat) if value.dtype.hasobject else (np.asarray(value),)
    elif codec.tag in ("int", "str"):
        return value
    else:
        parts = value.items() if codec.tag == "dict" else value
    return [summary(part, alive, depth + 1) for part in parts]
