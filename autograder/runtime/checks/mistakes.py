"""The decorator for `mistakes.py`."""

from collections.abc import Callable
from typing import TypeVar

Definition = TypeVar("Definition")


def mistake(replaces: str, hint: str) -> Callable[[Definition], Definition]:
    """Mark a wrong version of the function, class or `Class.method` named by `replaces`.

    `build` finds these marks in the source, and swaps each definition into the reference.
    """
    return lambda definition: definition
