"""Tells when all that student code can change can be put back, so that checks can share one process instead of forking.

This protects a student from their own leftovers, and is no security boundary: loading already ran their code. Code that
reaches anything which is not known here gets a fork for each check.
"""

import builtins
import dis
import random
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from autograder.runtime.loading.statements import code_objects
from autograder.runtime.protocol.codecs import codec_of
from autograder.runtime.protocol.codecs.generators import GENERATORS

_LEAVES_STATE = {dis.opmap[name] for name in ("DELETE_ATTR", "IMPORT_NAME")}
_STORE_ATTR = dis.opmap["STORE_ATTR"]
_REACHES_ANYTHING = {"globals", "vars", "eval", "exec", "getattr", "delattr", "open", "errstate", "ctypes", "testing"}
_CHANGES_SETTINGS = (
    "__",
    "set",
    "spawn",
    "register_module_",
    "register_optimizer_",
    "use_deterministic",
)  # as np.seterr does
_HARMLESS = {"__init__", "__class__", "__name__", "set", "setdefault"}
_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, range, np.float32, np.float64, np.int64, np.ufunc)
# Apart from what `_is_risky` names, these keep nothing between calls but the global generators' states.
_LIBRARIES = {"numpy", "torch", "math", "itertools", "collections", "copy", "random", "time", "numbers"}
_LIBRARIES |= {"operator", "_operator", "functools", "_functools"}
_LIBRARY_THINGS: tuple[Any, ...] = (ModuleType, type, FunctionType, BuiltinFunctionType, type(np.sum))
_MOST_RESTORED = 2**21  # bytes. Copying more after each check would take about as long as a fork
_OBJECT_BYTES, _ITEM_BYTES = 2**12, 100  # what each value counts as besides its data, and each item of a container


class Snapshot:
    """All that graded code can change, as loading left it: attributes, globals, containers and generators."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self._classes: dict[type, dict[str, Any]] = {}
        self._contents: dict[int, tuple[Any, Any]] = {}  # by id: a value, and its copy
        self._bytes = 0
        self._keep(vars(module))

    def restore(self) -> bool:
        """Returns whether that was possible."""
        for kind, attributes in self._classes.items():
            now = vars(kind)
            for name in now.keys() - attributes.keys():
                delattr(kind, name)
            for name, value in attributes.items():
                if name not in now or now[name] is not value:
                    setattr(kind, name, value)
        return all(_refill(value, copy) for value, copy in self._contents.values())

    def can_undo_assignment_to(self, owner: Any) -> bool:
        """Any other object than these kinds was made by the check, and ends with it."""
        if isinstance(owner, (ModuleType, type)):
            return owner is self._module or owner in self._classes
        return not isinstance(owner, FunctionType)  # its code and defaults are not among its `vars`

    def add(self, value: Any) -> Iterable[Any] | None:
        """Take note of `value`. Returns what it leads to, or None if it could change in some way that is not known."""
        kind = type(value)
        if _is_constant(value):
            return ()
        if kind in (tuple, frozenset):
            return value  # type: ignore[no-any-return]
        if kind is property:
            return value.fget, value.fset, value.fdel
        if kind in (staticmethod, classmethod):
            return [value.__func__]
        if _is_librarys(value):
            return None if _is_risky(value.__name__.rpartition(".")[2]) else ()
        if _is_plain_class(value):
            self._classes[value] = dict(vars(value))
            return *value.__bases__, *_members(value)
        if _is_plain_function(value):
            self._keep(vars(value))
            self._keep(value.__globals__)
            return _reached_by(value)
        if kind in (list, dict, set):
            if not self._keep_if_room(value, len(value) * _ITEM_BYTES + _OBJECT_BYTES):
                return None
            return [*value, *value.values()] if kind is dict else list(value)
        if kind is np.ndarray and value.flags.writeable and not value.dtype.hasobject:
            return () if self._keep_if_room(value, value.nbytes + _OBJECT_BYTES) else None
        return () if kind in GENERATORS and self._keep_if_room(value, _OBJECT_BYTES) else None

    def _keep_if_room(self, value: Any, size: int) -> bool:
        self._bytes += size
        if self._bytes <= _MOST_RESTORED:
            self._keep(value)
        return self._bytes <= _MOST_RESTORED

    def _keep(self, value: Any) -> None:
        if id(value) not in self._contents and (codec := codec_of(value)):
            self._contents[id(value)] = value, codec.copy(value)


def snapshot_of(module: ModuleType, names: Iterable[str]) -> Snapshot | None:
    """Of what `names` reach, if using them changes nothing else but arguments, files and the global generators."""
    snapshot, seen = Snapshot(module), set()
    pending: list[Any] = [_look_up(module, name) for name in names]
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen.add(id(value))
            if (reached := snapshot.add(value)) is None:
                return None
            pending += reached
    return snapshot


def _refill(value: Any, copy: Any) -> bool:
    if type(value) is np.ndarray and (value.shape, value.dtype, value.flags.writeable) != (
        copy.shape,
        copy.dtype,
        True,
    ):
        return False
    codec: Any = codec_of(value)
    codec.overwrite(value, copy)
    return True


def _is_constant(value: Any) -> bool:
    if type(value) is type:
        return vars(builtins).get(value.__name__) is value
    return type(value) in _IMMUTABLE


def _is_librarys(value: Any) -> bool:
    """A module, class or function of one of `_LIBRARIES`, or a method of a global generator."""
    if type(value) in (MethodType, BuiltinFunctionType) and isinstance(value.__self__, GENERATORS):
        return value.__self__ in (np.random.mtrand._rand, vars(random)["_inst"])
    if not isinstance(value, _LIBRARY_THINGS):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(home).partition(".")[0] in _LIBRARIES


def _is_plain_class(value: Any) -> bool:
    """With no metaclass but PyTorch's."""
    return isinstance(value, type) and (type(value) is type or _is_librarys(type(value)))


def _members(kind: type) -> list[Any]:
    """Its functions and its attributes, without Python's own bookkeeping."""
    # PyTorch adds a class of its own making to each autograd function.
    return [
        value
        for name, value in vars(kind).items()
        if name != "_backward_cls" and (callable(value) or type(value) is classmethod or not name.startswith("__"))
    ]


def _is_plain_function(value: Any) -> bool:
    if type(value) is not FunctionType or vars(value) or set(value.__code__.co_freevars) - {"__class__"}:
        return False
    return not any(_leaves_state(code) or any(map(_is_risky, code.co_names)) for code in code_objects(value.__code__))


def _reached_by(function: FunctionType) -> list[Any]:
    names = {name for code in code_objects(function.__code__) for name in code.co_names}
    return [
        *(function.__defaults__ or ()),
        *(function.__kwdefaults__ or {}).values(),
        *(cell.cell_contents for cell in function.__closure__ or ()),  # its class, for `super()`
        *(function.__globals__[name] for name in names & function.__globals__.keys()),
    ]


def _leaves_state(code: CodeType) -> bool:
    operations = set(code.co_code[::2])
    return not operations.isdisjoint(_LEAVES_STATE) or (_STORE_ATTR in operations and _assigns_beyond_locals(code))


def _assigns_beyond_locals(code: CodeType) -> bool:
    """Attributes may be set through a local variable, as in `self.W -= step` or `out.grad = 0`, but not in `np`."""
    steps = [step.opname for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    root = ""  # the last step before a chain of attributes
    for before, step, after in zip(["", *steps], steps, [*steps[1:], ""]):
        # `x.a += 1` copies x, reads from it, and swaps it back on top before it stores.
        is_augmenting = step in ("COPY", "DUP_TOP") and after == "LOAD_ATTR"
        is_assigning = step == "STORE_ATTR" and before not in ("SWAP", "ROT_TWO")
        if (is_augmenting or is_assigning) and "LOAD_FAST" not in root and root != "LOAD_DEREF":
            return True
        root = root if step == "LOAD_ATTR" else step
    return False


def _look_up(module: ModuleType, dotted: str) -> Any:
    """Through the modules of a submission in several files, as far as a function, a class or a value."""
    value: Any = module
    for name in dotted.split("."):
        value = vars(value).get(name) if isinstance(value, ModuleType) else value
    return value


def _is_risky(name: str) -> bool:
    return name in _REACHES_ANYTHING or (name.startswith(_CHANGES_SETTINGS) and name not in _HARMLESS)
