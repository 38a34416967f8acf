"""Makes `import MODULE` and `from MODULE import name` in a check file reach the student's code."""

import importlib
import operator
from collections.abc import Callable
from types import ModuleType
from typing import Any

from autograder.runtime.checks.execution import current, is_running
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.checks.proxy.exceptions import mirror
from autograder.runtime.checks.proxy.handles import COMPARISONS
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.layout import import_name, qualified
from autograder.runtime.protocol.operations import BINARY, OPERATIONS

_PATH = "__path_from_student__"


class ImportedName:
    """A name imported before there is a submission. Each use looks it up in the current one."""

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        object.__setattr__(self, "_name", name)

    def _resolve(self) -> Any:
        return _look_up(self._name)

    def __getattr__(self, name: str) -> Any:
        if not is_running() and (name.startswith("_") or name == "pytestmark"):  # pytest inspects every global
            raise AttributeError(name)
        return getattr(self._resolve(), name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._resolve().__class__ if is_running() else ImportedName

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
    """What checks get when they import the assignment's module. Of several, it holds the others as attributes."""
    if "torch" in bundle.public.libraries:
        importlib.import_module("torch")  # before any check file is, so that what those draw at the top is seeded too
    modules = {path: _proxy(path, file, bundle) for path, file in bundle.public.layout.files.items()}
    root = modules.get("") or ModuleType("")
    for path, module in modules.items():
        parent, _, name = path.rpartition(".")
        if name:
            vars(modules.get(parent, root))[name] = module
    return root


def _proxy(path: str, file: str, bundle: Bundle) -> ModuleType:
    exceptions = bundle.public.exceptions
    names = [name for module, name in map(bundle.public.layout.split, bundle.public.names) if module == path]

    class StudentModule(ModuleType):
        def __getattr__(self, attribute: str) -> Any:
            if attribute in exceptions:
                return mirror(attribute, *exceptions[attribute])
            if attribute == "__all__":
                return [name for name in names if not name.startswith("_")]
            if attribute.startswith("__") or (not is_running() and attribute not in names):
                raise AttributeError(f"the reference, {file}, has no {attribute}")
            name = qualified(path, attribute)
            return _look_up(name) if is_running() else ImportedName(name)

        def __setattr__(self, attribute: str, value: Any) -> None:
            setattr(_look_up(path), attribute, value)

        def __delattr__(self, attribute: str) -> None:
            delattr(_look_up(path), attribute)

    module = StudentModule(import_name(file))
    vars(module)[_PATH] = path
    if file.endswith("/__init__.py"):
        vars(module)["__path__"] = []
    return module


def handle_of(value: Any) -> Any:
    """For the assignment's module as a check file imports it, what `student` has in its place. Or else `value`."""
    return _look_up(vars(value)[_PATH]) if type(value).__module__ == __name__ and hasattr(value, _PATH) else value


def _look_up(dotted: str) -> Any:
    return operator.attrgetter(dotted)(current().student) if dotted else current().student
