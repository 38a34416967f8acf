"""What a notebook's test cell would share with student code, if they ran in one process."""

import random
from collections import Counter, OrderedDict, defaultdict, deque
from typing import Any

import numpy as np

from autograder.runtime.protocol.codecs.generators import set_random_state

# A check takes any of these for a list or a dict. A test cell may tell them apart.
_CONTAINERS: tuple[type, ...] = (Counter, OrderedDict, deque, range, type({}.keys()), type({}.values()))


def container_name(value: Any) -> str:
    if type(value) is defaultdict:
        return f"defaultdict of {getattr(value.default_factory, '__name__', '')}"
    return type(value).__name__ if type(value) in _CONTAINERS else ""


def random_states(_module: object = None) -> list[Any]:
    """Those of Python's and numpy's global generators. PyTorch's goes with every call."""
    return [random.getstate(), np.random.get_state(legacy=False)]


def set_random_states(_module: object, states: list[Any]) -> None:
    python_state, numpy_state = states
    random.setstate(python_state)
    set_random_state(np.random.mtrand._rand, numpy_state)


def refill(owner: object, name: str, new: Any) -> None:
    """Make an attribute equal to `new`, in place where possible, since other objects may hold it too."""
    old = getattr(owner, name)
    if (filled := _refilled(old, new)) is not old:
        setattr(owner, name, filled)


def _refilled(old: Any, new: Any) -> Any:
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray) and old.shape == new.shape:
        old[...] = new
    elif isinstance(old, dict) and isinstance(new, dict):
        items = {key: _refilled(old.get(key), value) for key, value in new.items()}
        old.clear()
        old.update(items)
    elif isinstance(old, list) and isinstance(new, list):
        old[:] = map(_refilled, old, new) if len(old) == len(new) else new
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new):
        return tuple(map(_refilled, old, new))
    else:
        return new
    return old


OPERATIONS = {"random_states": random_states, "set_random_states": set_random_states, "refill": refill}
