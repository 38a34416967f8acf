"""Tells when student code has nowhere to keep state, so that checks can share one process instead of forking.

This protects a student from their own leftovers, and is no security boundary: loading already ran their code. Whatever
is not plainly stateless gets a fork for each check.
"""

import dis
import math
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.runtime.loading.statements import code_objects

_LEAVES_STATE = {
    dis.opmap[name] for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
}
_REACHES_ANYTHING = {"globals", "vars", "eval", "exec", "getattr", "delattr", "open", "errstate", "ctypes", "testing"}
_CHANGES_SETTINGS = ("__", "set", "register_module_", "register_optimizer_", "use_deterministic")  # as np.seterr does
_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, np.float64, np.ufunc)


def is_stateless(module: ModuleType, names: Iterable[str]) -> bool:
    """Whether using `names` changes nothing but arguments, files and the global random generators."""
    pending: list[Any] = [_look_up(module, name) for name in names]
    seen = set()
    methods: set[int] = set()
    while pending:
        value = pending.pop()
        if id(value) in seen or type(value) in _IMMUTABLE or value is np or value is math:
            continue
        seen.add(id(value))
        if type(value) is tuple:
            pending += value
            continue
        if type(value) is BuiltinFunctionType and value.__self__ is math:
            continue
        if _is_pytorchs(value):
            if _is_risky(value.__name__.rpartition(".")[2]):
                return False
            continue
        if isinstance(value, type) and any(map(_is_pytorchs, value.__mro__)):  # where a fork is at its dearest
            members = _members(value)
            methods.update(map(id, members))
            pending += [*value.__bases__, *members]
            continue
        if type(value) is not FunctionType or vars(value) or set(value.__code__.co_freevars) - {"__class__"}:
            return False
        if value.__closure__ and id(value) not in methods:
            return False
        pending += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        for code in code_objects(value.__code__):
            if _leaves_state(code, is_method=id(value) in methods) or any(map(_is_risky, code.co_names)):
                return False
            pending += [value.__globals__[name] for name in code.co_names if name in value.__globals__]
    return True


def _is_pytorchs(value: Any) -> bool:
    """One of its modules, classes or functions."""
    if not isinstance(value, (ModuleType, type, FunctionType, BuiltinFunctionType)):
        return False
    home = value.__name__ if isinstance(value, ModuleType) else value.__module__
    return str(home).partition(".")[0] == "torch"


def _members(kind: type) -> list[Any]:
    """Its functions and its attributes, without Python's own bookkeeping."""
    members = {name: value.__func__ if type(value) is staticmethod else value for name, value in vars(kind).items()}
    # PyTorch adds a class of its own making to each autograd function.
    return [
        value
        for name, value in members.items()
        if name != "_backward_cls" and (callable(value) or not name.startswith("__"))
    ]


def _leaves_state(code: CodeType, is_method: bool) -> bool:
    """A method may set attributes of its own object, which lasts no longer than the check that made it."""
    found = _LEAVES_STATE.intersection(code.co_code[::2])
    if found != {dis.opmap["STORE_ATTR"]} or not is_method or code.co_varnames[:1] not in (("self",), ("ctx",)):
        return bool(found)
    steps = list(dis.get_instructions(code))
    owners = (before for before, step in zip(steps, steps[1:]) if step.opname == "STORE_ATTR")
    return not all(_loads_last(owner, code.co_varnames[0]) for owner in owners)


def _loads_last(step: dis.Instruction, variable: str) -> bool:
    names = step.argval if isinstance(step.argval, tuple) else (step.argval,)  # Python 3.13 loads two at once
    return step.opname.startswith(("LOAD_FAST", "LOAD_DEREF")) and names[-1] == variable


def _look_up(module: ModuleType, dotted: str) -> Any:
    """Through the modules of a submission in several files, as far as a function, a class or a value."""
    value: Any = module
    for name in dotted.split("."):
        value = vars(value).get(name) if isinstance(value, ModuleType) else value
    return value


def _is_risky(name: str) -> bool:
    return name in _REACHES_ANYTHING or (name.startswith(_CHANGES_SETTINGS) and name != "__init__")
