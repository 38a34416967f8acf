"""A check's view of an object that lives in the other process."""

import functools
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from autograder.runtime.checks.execution import current_or_blank
from autograder.runtime.checks.failure import Failure
from autograder.runtime.checks.proxy.method_calls import Requester
from autograder.runtime.protocol.lineage import ABILITIES, known_classes
from autograder.runtime.protocol.operations import ARITHMETIC, BINARY

_FORWARDED = (*ARITHMETIC, "getitem", "setitem", "delitem", "str", "float", "int", "copy")
_READABLE_DUNDERS = {"__name__", "__doc__", *ABILITIES, *(f"__{name}__" for name in _FORWARDED)}
_READABLE_DUNDERS |= {"__sklearn_clone__", "__sklearn_tags__", "__sklearn_is_fitted__"}  # for `cross_val_score`
_READABLE_DUNDERS |= {f"__r{name}__" for name in BINARY}
COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge", "bool")


class Handle:
    """Forwards everything but verdicts: an object cannot be trusted to say whether it is right."""

    __slots__ = ("_link", "_number", "_type_name", "_label", "_is_global")
    __array_ufunc__ = None  # so that `array + handle` reaches `__radd__`
    __hash__ = object.__hash__

    _link: Requester
    _number: int
    _type_name: str
    _label: str  # the name that it was looked up by
    _is_global: bool

    def __init__(self, link: Requester, number: int, type_name: str) -> None:
        for name, value in zip(Handle.__slots__, (link, number, type_name, type_name, False)):
            object.__setattr__(self, name, value)

    def __getattr__(self, name: str) -> Any:
        # numpy would follow a forged `__array_interface__` to any address in the grader.
        if name.startswith("__") and name not in _READABLE_DUNDERS:
            raise AttributeError(name)
        return self._link.look_up(self, name, sys._getframe(1))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in Handle.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._link.request("setattr", (self, name, value))

    def __delattr__(self, name: str) -> None:
        self._link.request("delattr", (self, name))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        value = self._link.request("array", (self,))
        if type(value) is not np.ndarray or value.dtype == object:
            raise Failure(f"Expected numbers, but got an object of type {self._type_name}.", got="object")
        return np.array(value, dtype)

    def __deepcopy__(self, _: object) -> Any:
        return self._link.request("deepcopy", (self,))

    def __reduce_ex__(self, _: object) -> NoReturn:
        raise TypeError("an object in the other process cannot be pickled")

    def __repr__(self) -> str:
        return str(self._link.request("repr", (self,)))


class CallableHandle(Handle):
    __slots__ = ()
    __doc__ = property(lambda self: self.__getattr__("__doc__"))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return self._link.request("call", (self, *args), kwargs)

    def __instancecheck__(self, instance: Any) -> bool:
        return self._link.request("isinstance", (instance, self)) is True

    def __subclasscheck__(self, kind: Any) -> bool:
        return self._link.request("issubclass", (kind, self)) is True

    def __repr__(self) -> str:
        return self._label


def new_handle(link: Requester, number: int, type_name: str, lineage: str) -> Handle:
    return _handle_class(type_name, lineage)(link, number, type_name)


@functools.lru_cache(maxsize=512)
def _handle_class(type_name: str, lineage: str) -> type[Handle]:
    """A class whose instances pass and fail `isinstance` and `issubclass` as the object itself does."""
    of_type, is_class, own_bases = lineage.partition("|")
    abilities = set(of_type.split()).intersection(ABILITIES)
    members: dict[str, Any] = {name: _forward(name.strip("_")) for name in abilities - {"__call__"}}
    members.update(__slots__=(), __doc__=vars(CallableHandle)["__doc__"])
    # Asked each time, because a check may import a library after it has made the handle.
    members["__class__"] = property(lambda self: _subclass_of(known_classes(of_type), kind))
    if is_class:
        members["__bases__"] = property(lambda self: known_classes(own_bases))
    name = type_name if type_name.isidentifier() else "object"
    kind: Any = type(name, (CallableHandle if "__call__" in abilities else Handle,), members)
    return kind  # type: ignore[no-any-return]


@functools.lru_cache(maxsize=512)
def _subclass_of(bases: tuple[type, ...], default: Any) -> Any:
    if len(bases) < 2:
        return bases[0] if bases else default
    try:
        return type(default.__name__, bases, {})
    except Exception:  # a library may not let its classes be combined
        return bases[0]


def _forward(operation: str, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Handle, *others: Any) -> Any:
        __tracebackhide__ = True
        return self._link.request(operation, (*others, self) if reflected else (self, *others))

    return method


def _refuse_verdict(self: Handle, *_: object) -> NoReturn:
    __tracebackhide__ = True
    message = f"Expected a plain value, such as a number or an array, but got an object of type {self._type_name}."
    current_or_blank().fatal = failure = Failure(message, got="object")  # a check that caught it would test nothing
    raise failure


for _name in _FORWARDED:
    setattr(Handle, f"__{_name}__", _forward(_name))
for _name in BINARY:
    setattr(Handle, f"__r{_name}__", _forward(_name, reflected=True))
for _name in COMPARISONS:
    setattr(Handle, f"__{_name}__", _refuse_verdict)
