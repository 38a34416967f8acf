"""The globals of a test cell."""

import builtins
import contextlib
import sys
from collections.abc import Collection, Iterator
from types import ModuleType
from typing import Any

from autograder.runtime.checks.execution import current
from autograder.runtime.checks.failure import StudentError
from autograder.runtime.checks.proxy.exceptions import mirror


class Namespace(dict[str, Any]):
    """Holds what the test defines, and looks up the rest in the student's notebook.

    `names` are those that the master notebook has defined by now. `shared` are those of them that its functions use, so
    that a call may change one, and a test may replace one to see what a function does then.
    """

    def __init__(self, student: Any, names: Collection[str], shared: Collection[str], assigns_shared: bool) -> None:
        self.library: dict[str, Any] = {**vars(builtins), "display": _ignore}  # with what star imports add
        self.set_up_error: Exception | None = None
        self._student, self._names, self._shared, self._assigns_shared = student, names, shared, assigns_shared
        self.fetched: dict[str, Any] = {}
        # A class's body skips this class's methods, and asks the built-ins.
        super().__init__(__name__="__main__", __builtins__=_Builtins(self))

    def __missing__(self, name: str) -> Any:
        if name in self.fetched:
            return self.fetched[name]
        if name in self.library and name not in self._names:
            return self.library[name]
        if bases := current().exceptions.get(name):
            return mirror(name, *bases)
        try:
            value = getattr(self._student, name)
        except AttributeError as error:
            if name in self.library:  # only the solution reuses it
                return self.library[name]
            raise self.set_up_error or _as_name_error(error, name) from None
        if name not in self._shared:  # or a loop over a large array would fetch it on every pass
            self.fetched[name] = value
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        if self._assigns_shared and name in self._shared:
            setattr(self._student, name, value)
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if self._assigns_shared and name in self._shared:
            delattr(self._student, name)
        self.pop(name, None)

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or (isinstance(name, str) and hasattr(self._student, name))

    def get(self, name: str, default: Any = None) -> Any:
        return self[name] if name in self else default  # noqa: SIM401

    def keys(self) -> Any:
        return {*super().keys(), *(name for name in self._names if name in self)}

    def __iter__(self) -> Iterator[str]:
        yield from self.keys()

    @contextlib.contextmanager
    def as_main(self) -> Iterator[None]:
        """A notebook is `__main__`, and tests reach it by that name, as in `patch("__main__.square")`."""
        namespace = self

        class Main(ModuleType):
            def __getattr__(self, name: str) -> Any:
                if name.startswith("__") or (name not in namespace and name not in namespace.library):
                    raise AttributeError(name)
                return namespace[name]

            def __setattr__(self, name: str, value: Any) -> None:
                setattr(namespace._student, name, value)
                dict.__setitem__(namespace, name, value)

            def __delattr__(self, name: str) -> None:
                delattr(namespace._student, name)
                namespace.pop(name, None)
                namespace.fetched.pop(name, None)

        outer, sys.modules["__main__"] = sys.modules["__main__"], Main("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"] = outer


class _Builtins(dict[str, Any]):
    def __init__(self, namespace: Namespace) -> None:
        super().__init__(__import__=builtins.__import__, __build_class__=builtins.__build_class__)
        self._namespace = namespace

    def __missing__(self, name: str) -> Any:
        return self._namespace[name]


class _Undefined(StudentError, NameError):
    pass


def _as_name_error(error: AttributeError, name: str) -> NameError:
    if not isinstance(error, StudentError):
        return NameError(f"name {name!r} is not defined")
    undefined = _Undefined(*error.args)
    vars(undefined).update(vars(error))
    return undefined


def _ignore(*_: object, **__: object) -> None:
    pass
