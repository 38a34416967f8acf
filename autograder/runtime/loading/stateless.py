"""Tells when student code has nowhere to keep state, so that checks can share one process instead of forking.

This protects a student from their own leftovers, and is no security boundary: loading already ran their code. Whatever
is not plainly stateless gets a fork for each check.
"""

import builtins
import dis
import math
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.runtime.loading.statements import code_objects

_LEAVES_STATE = {dis.opmap[name] for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "DELETE_ATTR", "IMPORT_NAME")}
_STORE_ATTR = dis.opmap["STORE_ATTR"]
_REACHES_ANYTHING = {"globals", "vars", "eval", "exec", "getattr", "delattr", "open", "errstate", "ctypes", "testing"}
_CHANGES_SETTINGS = ("__", "set", "register_module_", "register_optimizer_", "use_deterministic")  # as np.seterr does
_HARMLESS = {"__init__", "__class__", "__name__", "set", "setdefault"}
_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, np.float64, np.ufunc)


class Definitions:
    """The module, classes and functions of stateless code. All that can differ in them is their attributes."""

    def __init__(self, owners: Iterable[Any]) -> None:
        self._as_loaded = {owner: dict(vars(owner)) for owner in owners}

    def restore(self) -> None:
        for owner, attributes in self._as_loaded.items():
            now = vars(owner)
            for name in now.keys() - attributes.keys():
                delattr(owner, name)
            for name, value in attributes.items():
                if name not in now or now[name] is not value:
                    setattr(owner, name, value)

    def can_undo_assignment_to(self, owner: Any) -> bool:
        """Any other object than these kinds was made by the check, and ends with it."""
        if isinstance(owner, (ModuleType, type)):
            return owner in self._as_loaded
        return not isinstance(owner, FunctionType)  # its code and defaults are not among its `vars`


def stateless_definitions(module: ModuleType, names: Iterable[str]) -> Definitions | None:
    """What `names` reach, if using them changes only its attributes, arguments, files and the global generators."""
    pending: list[Any] = [_look_up(module, name) for name in names]
    seen = set()
    owners: list[Any] = [module]
    while pending:
        value = pending.pop()
        if id(value) in seen or _is_constant(value):
            continue
        seen.add(id(value))
        if type(value) is tuple:
            pending += value
        elif type(value) is property:
            pending += [value.fget, value.fset, value.fdel]
        elif type(value) is staticmethod:
            pending.append(value.__func__)
        elif _is_pytorchs(value):
            if _is_risky(value.__name__.rpartition(".")[2]):
                return None
        elif _is_plain_class(value):
            owners.append(value)
            pending += [*value.__bases__, *_members(value)]
        elif _is_plain_function(value):
            owners.append(value)
            pending += _reached_by(value)
        else:
            return None
    return Definitions(owners)


def _is_constant(value: Any) -> bool:
    if type(value) is BuiltinFunctionType:
        return value.__self__ is math
    if type(value) is type:
        return vars(builtins).get(value.__name__) is value
    return type(value) in _IMMUTABLE or value is np or value is math


def _is_pytorchs(value: Any) -> bool:
    """One of its modules, classes or functions."""
    if not isinstance(value, (ModuleType, type, FunctionType, BuiltinFunctionType)):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(home).partition(".")[0] == "torch"


def _is_plain_class(value: Any) -> bool:
    """With no metaclass but PyTorch's."""
    return isinstance(value, type) and (type(value) is type or _is_pytorchs(type(value)))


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
