"""One row of the table: all that is particular to a type that crosses by value."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]

MAX_ITEMS = 2**27  # of a value that few bytes describe, such as a range of labels or a sparse matrix made dense


@dataclass(frozen=True, eq=False)
class Codec:
    tag: str  # on the wire. A library's tags start with its name and a dot
    types: Any  # as `issubclass` takes them. A subclass arrives as its base, so without its methods

    # Encoding. `build` gets whatever the other side chose to send, so it must check what its library would trust.
    # Containers and arrays have neither function: they are what the wire is made of.
    split: Callable[[Any], tuple[Any, ...]] | None = None  # into simpler values
    build: Callable[..., Any] | None = None  # from those
    may_be_linked: bool = False  # whether a side may keep it tied to the original instead: see `tensors.py`

    # Writing back, for a type that a call can change in place.
    overwrite: Callable[[Any, Any], object] | None = None
    copy: Callable[[Any], Any] = copy.copy

    # Comparing, for a type that is like an array.
    noun: str = ""
    to_array: Callable[[Any], Array] | None = None
    labels: Callable[[Any], dict[str, list[Any]]] | None = None  # by what the axis is called
    columns: Callable[[Any], list[tuple[Any, Any]]] | None = None  # where each may have its own dtype
