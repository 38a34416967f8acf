"""Tells when student code has nowhere to keep state, so that checks can share one process instead of forking.

This protects a student from their own leftovers, and is no security boundary: loading already ran their code. Whatever
is not plainly stateless gets a fork for each check.
"""

import dis
import math
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.runtime.loading.statements import code_objects

_LEAVES_STATE = {
    dis.opmap[name] for name in ("STORE_GLOBAL", "DELETE_GLOBAL", "STORE_ATTR", "DELETE_ATTR", "IMPORT_NAME")
}
_REACHES_ANYTHING = {"globals", "vars", "eval", "exec", "getattr", "delattr", "open", "errstate", "ctypes", "testing"}
_IMMUTABLE = (type(None), bool, int, float, complex, str, bytes, np.float64, np.ufunc)


def is_stateless(module: ModuleType, names: Iterable[str]) -> bool:
    """Whether using `names` changes nothing but arguments, files and the global random generators."""
    pending: list[Any] = [_look_up(module, name) for name in names]
    seen = set()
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
        if type(value) is not FunctionType or value.__closure__ or vars(value):
            return False
        pending += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        for code in code_objects(value.__code__):
            if not _LEAVES_STATE.isdisjoint(code.co_code[::2]) or any(map(_is_risky, code.co_names)):
                return False
            pending += [value.__globals__[name] for name in code.co_names if name in value.__globals__]
    return True


def _look_up(module: ModuleType, dotted: str) -> Any:
    """Through the modules of a submission in several files, as far as a function, a class or a value."""
    value: Any = module
    for name in dotted.split("."):
        value = vars(value).get(name) if isinstance(value, ModuleType) else value
    return value


def _is_risky(name: str) -> bool:
    return name in _REACHES_ANYTHING or name.startswith(("__", "set"))  # np.seterr, np.set_printoptions, setattr
