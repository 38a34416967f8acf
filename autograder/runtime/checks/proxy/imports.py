"""Makes `import MODULE` and `from MODULE import name` in a check file reach the student's code."""

import operator
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.runtime.checks.execution import current, is_running
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.checks.proxy.exceptions import mirror
from autograder.runtime.checks.proxy.handles import COMPARISONS
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.protocol.operations import BINARY, OPERATIONS


class ImportedName:
    """A name imported before there is a submission. Each use looks it up in the current one."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        object.__setattr__(self, "_name", name)

    def _resolve(self) -> Any:
        return getattr(current().student, self._name)

    def __getattr__(self, name: str) -> Any:
        if not is_running() and (name.startswith("_") or name == "pytestmark"):  # pytest inspects every global
            raise AttributeError(name)
        return getattr(self._resolve(), name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._resolve()) if is_running() else ImportedName

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return self._resolve()(*args, **kwargs)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return OPERATIONS["array"](self._resolve(), dtype)

    def __mro_entries__(self, _: object) -> Any:
        raise Unsupported(f"a check cannot subclass {self._name}, which lives in another process")

    def __repr__(self) -> str:
        return repr(self._resolve()) if is_running() else str(self._name)


def _forward(function: Callable[..., Any], reflected: bool = False) -> Callable[..., Any]:
    def method(self: ImportedName, *others: Any) -> Any:
        return function(*others, self._resolve()) if reflected else function(self._resolve(), *others)

    return method


_METHODS = {name: _forward(function) for name, function in OPERATIONS.items()}
_METHODS |= {name: _forward(getattr(operator, name, bool)) for name in COMPARISONS}
_METHODS |= {f"r{name}": _forward(OPERATIONS[name], reflected=True) for name in BINARY}
_METHODS |= {function.__name__: _forward(function) for function in (hash, round, format, operator.index)}
_METHODS |= {"instancecheck": _forward(isinstance, True), "subclasscheck": _forward(issubclass, True)}
for _name, _method in _METHODS.items():
    if f"__{_name}__" not in vars(ImportedName) and _name not in ("isinstance", "issubclass"):
        setattr(ImportedName, f"__{_name}__", _method)


def proxy_module(bundle: Bundle) -> ModuleType:
    """What checks get when they import the assignment's module."""
    name, names, exceptions = bundle.config.module, bundle.public.names, bundle.public.exceptions

    class StudentModule(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            if attribute in exceptions:
                return mirror(attribute, *exceptions[attribute])
            if attribute == "__all__":
                return [name for name in names if not name.startswith("_")]
            if attribute.startswith("__") or (not is_running() and attribute not in names):
                raise AttributeError(f"the reference, {name}.py, has no {attribute}")
            return getattr(current().student, attribute) if is_running() else ImportedName(attribute)

        def __setattr__(self, attribute: str, value: Any) -> None:
            setattr(current().student, attribute, value)

        def __delattr__(self, attribute: str) -> None:
            delattr(current().student, attribute)

    return StudentModule(name)
