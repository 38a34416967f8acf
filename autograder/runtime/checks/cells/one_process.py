"""Test cells were written for a single process, so this keeps up that appearance where a plain check need not."""

import io
import pickle
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, KeysView, ValuesView
from functools import partial
from typing import Any

from autograder.runtime.checks.execution import current
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.checks.proxy.link import Link
from autograder.runtime.worker.shared_state import random_states, set_random_states

_REBUILD: dict[str, Callable[[Any], Any]] = {
    "Counter": Counter,
    "OrderedDict": OrderedDict,
    **{f"defaultdict of {kind.__name__}": partial(defaultdict, kind) for kind in (int, float, list, set, dict)},
    "deque": deque,
    "range": lambda items: _range_of(*items[:2], length=len(items)),
    "dict_keys": lambda items: dict.fromkeys(items).keys(),
    "dict_values": lambda items: dict(enumerate(items)).values(),
}


class SharingLink(Link):
    """Changes that a test makes to what it has read, as in `layer.W[0] += h`, reach student code before it next runs.

    Of the notebook's own variables, that holds for those in `shared`. With `shares_randomness`, both sides draw from
    one stream, so that `np.random.seed` in a test governs student code too.
    """

    def __init__(self, student: Handle, shared: Collection[str], shares_randomness: bool) -> None:
        assert isinstance(student._link, Link)
        super().__init__(current(), student._link._transport, is_student=True)
        self._shared, self._shares_randomness = shared, shares_randomness
        self._copies: dict[tuple[int, str], tuple[Handle, Any, bytes]] = {}  # by owner and attribute

    def request(self, operation: str, operands: tuple[Any, ...], keywords: dict[str, Any] | None = None) -> Any:
        __tracebackhide__ = True
        self._send_changes()
        if operation == "getattr":
            return self._read(*operands)
        if operation in ("setattr", "delattr"):
            self._copies.pop((operands[0]._number, operands[1]), None)
        if not self._shares_randomness:
            return super().request(operation, operands, keywords)
        super().request("set_random_states", (self.module, random_states()))
        result = super().request(operation, operands, keywords)
        set_random_states(None, super().request("random_states", (self.module,)))
        return result

    def _send(self, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        value = super()._send(*args, **kwargs)
        return _REBUILD[self.container](value) if self.container in _REBUILD else value

    def _reads_object(self, operation: str, subject: Any) -> bool:
        return False  # nothing needs to be frozen

    def _read(self, owner: Handle, name: str) -> Any:
        value = super().request("getattr", (owner, name))
        if isinstance(value, (Handle, int, float, str, KeysView, ValuesView)) or (
            owner is self.module and name not in self._shared
        ):
            return value
        key, state = (owner._number, name), _state(value)
        if key not in self._copies or self._copies[key][2] != state:
            self._copies[key] = owner, value, state
        return self._copies[key][1]

    def _send_changes(self) -> None:
        for key, (owner, value, before) in self._copies.items():
            if (state := _state(value)) != before:
                self._copies[key] = owner, value, state
                super().request("refill", (owner, key[1], value))


def _range_of(first: int = 0, second: int | None = None, *, length: int) -> range:
    step = 1 if second is None else second - first
    return range(first, first + step * length, step)


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: Any) -> int | None:
        return id(value) if isinstance(value, Handle) or callable(value) else None


def _state(value: Any) -> bytes:
    """Equal until `value` is changed. It is never loaded."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()
