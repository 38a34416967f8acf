"""Takes the content out of what a call returned or changed, and keeps its form: types, shapes and keys.

Libraries are known by what their objects can do, so none is imported. Whatever cannot be emptied is dropped: a check
that passes afterwards has then surely been given nothing.
"""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator
from numbers import Integral, Number
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np


class CannotBeEmptied(Exception):
    """The call did its work where it cannot be undone, such as in a file or a figure."""


class Zeros:
    """Fills an answer with zeros."""

    title = "zeros"

    def number(self) -> float:
        return 0.0

    def array(self, like: Any) -> Any:
        if isinstance(like, np.ndarray):
            return np.zeros_like(like)
        # A product keeps a tensor in its graph, with a gradient of zero, and keeps a frame's labels.
        return (like * 0).to(like.dtype) if _is_tensor(like) else like * 0


class MadeUpLosses(Zeros):
    """Fills each real number and vector with values that fall from 1 towards 0, and all else with zeros."""

    title = "made-up losses"

    def __init__(self) -> None:
        self._steps = itertools.count(1)

    def number(self) -> float:
        return 1 / next(self._steps) ** 4

    def array(self, like: Any) -> Any:
        zeros = super().array(like)
        if like.ndim > 1 or "float" not in str(like.dtype):
            return zeros
        falling = np.arange(1.0, len(like) + 1) ** -4 if like.ndim else self.number()
        return zeros + (like.new_tensor(falling) if _is_tensor(like) else np.asarray(falling, like.dtype))


class Emptier:
    """Empties one call. Make it just before the call, so that it knows what the arguments held.

    `own_modules` define the course's classes. `wrap` makes a function give empty answers.
    """

    def __init__(
        self,
        arguments: Iterable[Any],
        filling: Zeros,
        own_modules: Collection[str],
        wrap: Callable[[Callable[..., Any]], Callable[..., Any]],
    ) -> None:
        self._filling, self._own_modules, self._wrap = filling, own_modules, wrap
        self._arrays: list[tuple[Any, Any]] = []  # each with a copy
        self._holders: list[tuple[Any, dict[Any, Any]]] = []  # each with what it held
        self._settled: dict[int, tuple[Any, Any]] = {}  # by id: a value, kept alive, and what stands for it
        for argument in arguments:
            self._remember(argument)

    @property
    def was_given_arrays(self) -> bool:
        return bool(self._arrays)

    def finish(self, result: Any) -> Any:
        """Undo or empty what the call changed in its arguments, and return the empty form of its result."""
        undone = [_undo(array, before) for array, before in self._arrays]
        emptied = [self._empty_slots(holder, before) for holder, before in self._holders]
        if result is None and not any(undone + emptied):
            raise CannotBeEmptied
        return self.empty(result)

    def empty(self, value: Any) -> Any:
        """What was there before the call stays as it is: to hand an argument back is no work either."""
        if value is None or isinstance(value, (str, bytes)):
            return value and value[:0]
        if isinstance(value, (Number, np.bool_)):
            is_real = not isinstance(value, (Integral, np.bool_))
            return type(value)(self._filling.number() if is_real else 0)  # type: ignore[call-arg]
        if id(value) not in self._settled:
            self._settled[id(value)] = value, value  # in case it holds itself
            self._settled[id(value)] = value, self._empty_new(value)
        return self._settled[id(value)][1]

    def _empty_new(self, value: Any) -> Any:
        if isinstance(value, (FunctionType, MethodType)):
            return self._wrap(value)
        if isinstance(value, tuple):
            items = [self.empty(item) for item in value]
            return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
        is_own = type(value).__module__ in self._own_modules and hasattr(value, "__dict__")
        is_torch_layer = hasattr(value, "state_dict") and hasattr(value, "parameters")
        if is_own or is_torch_layer or isinstance(value, (list, dict)):
            self._empty_slots(value, {})
            return value
        if _is_array(value):
            return self._filling.array(value)
        return map(self.empty, value) if isinstance(value, Iterator) else None

    def _empty_slots(self, holder: Any, before: dict[Any, Any]) -> bool:
        """Empty the items or attributes that are not as they were. Returns whether there were any."""
        is_container = isinstance(holder, (list, dict))
        changed = {key: item for key, item in _slots(holder).items() if key not in before or before[key] is not item}
        for key, item in changed.items():
            if is_container:
                holder[key] = self.empty(item)
            elif not _is_setting(item):
                vars(holder)[key] = self.empty(item)
        return bool(changed)

    def _remember(self, value: Any) -> None:
        if id(value) in self._settled or isinstance(value, (Number, str, type, ModuleType)):
            return
        self._settled[id(value)] = value, value
        if _is_array(value) and type(value).__module__ not in self._own_modules:
            self._arrays.append((value, value.detach().clone() if _is_tensor(value) else value.copy()))
            return
        held = _slots(value)
        self._holders.append((value, held))
        for item in held.values():
            self._remember(item)


def _slots(holder: Any) -> dict[Any, Any]:
    """A container's items by index or key, or an object's attributes by name."""
    if isinstance(holder, (list, tuple)):
        return dict(enumerate(holder))
    return dict(holder if isinstance(holder, dict) else getattr(holder, "__dict__", {}))


def _is_array(value: Any) -> bool:
    """An array, a tensor, a frame, a series or a sparse matrix."""
    return hasattr(value, "ndim") and hasattr(value, "shape")


def _is_tensor(value: Any) -> bool:
    return hasattr(value, "requires_grad")


def _is_setting(attribute: Any) -> bool:
    """A flag, a name, a size or a shape, without which an object's other methods would not run."""
    if isinstance(attribute, tuple):
        return all(isinstance(item, int) for item in attribute)
    return isinstance(attribute, (int, str))


def _undo(array: Any, before: Any) -> bool:
    """Put back what an argument held, and return whether the call had changed it."""
    if _is_tensor(array):
        has_gradient = bool(array.is_leaf and array.grad is not None)
        if has_gradient:
            array.grad.data.zero_()
        is_changed: bool = not array.detach().equal(before)
        array.data.copy_(before)
        return is_changed or has_gradient
    if isinstance(array, np.ndarray):
        is_changed = bool(array.tobytes() != before.tobytes())
        if is_changed:
            array[...] = before
        return is_changed
    is_same = array.equals(before) if hasattr(array, "equals") else not (array != before).sum()
    if not is_same:
        raise CannotBeEmptied
    return False
