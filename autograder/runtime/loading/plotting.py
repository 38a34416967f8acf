"""Puts plotting off until one of its results is used, which is seldom. Only then does the real library run.

Importing matplotlib and drawing one figure takes longer than grading a whole submission.
"""

import contextlib
import dis
import importlib
import operator
import os
import sys
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

PLOTTING_LIBRARIES = {"matplotlib", "mpl_toolkits", "pylab", "seaborn"}

_MAX_WAITING = 1000  # calls; an older one is made only if its own result is used
_MAX_COPIED = 10_000  # items of an argument
_ONLY_SHOW = {"show", "pause", "draw", "ion", "use", "savefig"}
_STARRED = "figure subplot subplots plot scatter hist imshow title xlabel ylabel xlim ylim axis legend grid colorbar "
_STARRED += "contour contourf bar semilogy loglog tight_layout gca gcf clf close savefig show plt"
# What pylab offers of numpy's. It leaves some built-ins alone.
_FROM_NUMPY = {name for name in vars(np) if name[0] != "_"} - {"abs", "bool", "max", "min", "pow", "round"}


class Plotter:
    """Keeps the calls that wait. `before_drawing` is told when the real library is about to run."""

    all: "ClassVar[weakref.WeakSet[Plotter]]" = weakref.WeakSet()

    def __init__(self, before_drawing: Callable[[], None] = lambda: None) -> None:
        self.waiting: deque[Deferred] = deque(maxlen=_MAX_WAITING)
        self._before_drawing = before_drawing
        Plotter.all.add(self)

    def library(self, name: str) -> "Deferred":
        return Deferred(self, name.rpartition(".")[2], importlib.import_module, name)

    def catch_up(self) -> None:
        self._before_drawing()
        os.environ.setdefault("MPLBACKEND", "Agg")
        while self.waiting:
            with contextlib.suppress(Exception):  # it is raised again if this very result is used
                _evaluate(self.waiting.popleft())


class Deferred:
    """The result of `function(*args)`, which has not been called yet."""

    __slots__ = ("_plotter", "_name", "_call", "_result")
    _plotter: Plotter
    _name: str
    _call: tuple[Callable[..., Any], tuple[Any, ...]]
    _result: list[Any]  # empty until it is known

    def __init__(self, plotter: Plotter, name: str, function: Callable[..., Any], *args: Any) -> None:
        for slot, value in zip(self.__slots__, (plotter, name, (function, args), [])):
            object.__setattr__(self, slot, value)

    def __getattr__(self, name: str) -> Any:
        from_numpy = _FROM_NUMPY if self._name == "pylab" else ()
        if name == "__all__":
            return [*from_numpy, *_STARRED.split()]
        if name.startswith("__"):
            raise AttributeError(name)
        return vars(np)[name] if name in from_numpy else Deferred(self._plotter, name, _attribute, self, name)

    def __getitem__(self, key: Any) -> "Deferred":
        return Deferred(self._plotter, "", operator.getitem, self, key)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        result = Deferred(self._plotter, "", _call, self, [*map(_as_it_is_now, args)], kwargs)
        if self._name not in _ONLY_SHOW:
            self._plotter.waiting.append(result)
        is_grid = self._name == "subplots" and self._call[1][0]._name in ("pyplot", "pylab", "plt")
        return (result[0], _axes(result[1], *args, **kwargs)) if is_grid else result

    def __setattr__(self, name: str, value: Any) -> None:
        self._plotter.waiting.append(Deferred(self._plotter, "", setattr, self, name, value))

    def __setitem__(self, key: Any, value: Any) -> None:
        self._plotter.waiting.append(Deferred(self._plotter, "", operator.setitem, self, key, value))

    def __enter__(self) -> Any:
        return Deferred(self._plotter, "", _attribute, self, "__enter__")()

    def __exit__(self, *_: Any) -> None:
        Deferred(self._plotter, "", _attribute, self, "__exit__")(None, None, None)

    def __iter__(self) -> Iterator[Any]:
        # `line, = plt.plot(x)` says how many items there are, and need not use any of them.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if dis.opname[operation] == "UNPACK_SEQUENCE":
            items = Deferred(self._plotter, "", list, self)
            return (items[index] for index in range(count))
        return (item for item in real(self))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(real(self), dtype)

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (real(self),)


def is_deferred_result(value: Any) -> bool:
    """As against a library itself, which a check may patch or pass over without a plot being drawn."""
    return type(value) is Deferred and value._name not in ("pyplot", *PLOTTING_LIBRARIES)


def real(value: Any) -> Any:
    """`value` or, if it is deferred, what the real library gives."""
    if type(value) is Deferred:
        value._plotter.catch_up()
    return _evaluate(value)


def _evaluate(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_evaluate, value))
    if type(value) is dict:
        return {key: _evaluate(item) for key, item in value.items()}
    if type(value) is not Deferred:
        return value
    if not value._result:
        function, args = value._call
        value._result.append(function(*_evaluate(args)))
    return value._result[0]


def _call(function: Callable[..., Any], args: list[Any], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def _attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, ModuleType) and not hasattr(owner, name):
        return importlib.import_module(f"{owner.__name__}.{name}")
    return getattr(owner, name)


def _as_it_is_now(value: Any) -> Any:
    """A list of losses goes on growing after it has been plotted."""
    is_small_list = type(value) is list and len(value) <= _MAX_COPIED
    is_small_array = type(value) is np.ndarray and value.size <= _MAX_COPIED
    return value.copy() if is_small_list or is_small_array else value


def _axes(axes: Deferred, nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
    """A real array of deferred axes, since so much code loops over them or reshapes them."""
    flat = Deferred(axes._plotter, "", np.ravel, axes)
    grid = np.fromiter((flat[index] for index in range(nrows * ncols)), object).reshape(nrows, ncols)
    return grid.squeeze()[()] if squeeze else grid


def _using_real(function: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: Deferred, *others: Any) -> Any:
        operands = (*others, self) if reflected else (self, *others)
        return function(*map(real, operands))

    return method


for _function in (bool, int, float, complex, len, str, repr, format, round, abs, operator.index, operator.contains):
    setattr(Deferred, f"__{_function.__name__}__", _using_real(_function))
for _name in ("neg", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Deferred, f"__{_name}__", _using_real(getattr(operator, _name)))
for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul"):
    setattr(Deferred, f"__{_name}__", _using_real(getattr(operator, _name)))
    setattr(Deferred, f"__r{_name}__", _using_real(getattr(operator, _name), reflected=True))
setattr(Deferred, "__instancecheck__", _using_real(isinstance, reflected=True))  # noqa: B010
