"""Reads what gradescope-utils' decorators leave on a function."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np


def _layers(function: Any) -> Iterator[Any]:
    while function is not None:
        yield function
        function = getattr(function, "__wrapped__", None)


def take(function: Any, attribute: str) -> Any:
    """Remove and return a value that a run left on any of the function's wrappers, so that no later run inherits it."""
    values = [vars(layer).pop(attribute) for layer in _layers(function) if attribute in vars(layer)]
    return values[0] if values else None


def worth(function: Any) -> Any:
    """The points that the check was given, by `@weight`, `@partial_credit` or `@bonus`. None if it has none."""
    return getattr(function, "__bonus__", getattr(function, "__weight__", None))


def credit(score: Any, weight: float) -> float:
    """The share of `weight` that `set_score(score)` awards."""
    if score is None or not weight:
        return 1.0
    share = float(score) / weight
    return 0.0 if math.isnan(share) else min(max(share, 0.0), 1.0)


def leaderboard_value(value: Any) -> float | str | None:
    """`value` as JSON can hold it."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, (int, float)):
        return float(value) if -1e300 < value < 1e300 else None
    return value[:100] if isinstance(value, str) else None
