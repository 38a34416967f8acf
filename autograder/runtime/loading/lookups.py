"""`getattr`, `eval` and `exec` for student code. They note what they were used for, which its text may not show."""

import __future__

import sys
from collections import defaultdict
from dataclasses import dataclass, field
from types import CodeType, FrameType, ModuleType
from typing import Any

_MAX_EVALUATED = 100  # texts that are kept for one function

Namespace = dict[str, Any]


@dataclass
class Lookups:
    """Those of one piece of code. Each key starts with the offset of the call."""

    attributes: dict[tuple[int, str], Any] = field(default_factory=dict)  # -> the module or class that has it
    evaluated: dict[tuple[int, CodeType], Namespace] = field(default_factory=dict)  # -> what its names stood for


lookups: defaultdict[CodeType, Lookups] = defaultdict(Lookups)


def _getattr(owner: Any, name: str, /, *default: Any) -> Any:
    value = getattr(owner, name, *default)
    if _leads_to_code(value):
        caller = sys._getframe(1)
        home = owner if isinstance(owner, (ModuleType, type)) else type(owner)
        lookups[caller.f_code].attributes[caller.f_lasti, name] = home
    return value


def _eval(source: Any, /, globals: Any = None, locals: Any = None) -> Any:
    return eval(*_noted(sys._getframe(1), "eval", source, globals, locals))


def _exec(source: Any, /, globals: Any = None, locals: Any = None, **options: Any) -> None:
    exec(*_noted(sys._getframe(1), "exec", source, globals, locals), **options)


def _noted(caller: FrameType, mode: str, source: Any, outer: Any, inner: Any) -> tuple[CodeType, Any, Any]:
    """The code and the two namespaces that the built-in would use, if `caller` called it."""
    if inner is None and outer is None:
        inner = caller.f_locals
        inner = inner if isinstance(inner, dict) else dict(inner)  # from Python 3.13, it would write through
    outer = caller.f_globals if outer is None else outer
    outer.setdefault("__builtins__", caller.f_builtins)
    if not isinstance(source, CodeType):
        flags = caller.f_code.co_flags & __future__.annotations.compiler_flag
        source = compile(source.lstrip() if mode == "eval" else source, "<string>", mode, flags, dont_inherit=True)
    evaluated = lookups[caller.f_code].evaluated
    if len(evaluated) < _MAX_EVALUATED and (caller.f_lasti, source) not in evaluated:
        names = {**outer, **inner} if isinstance(inner, dict) else outer
        # Data is not kept, or it would outlive the call.
        evaluated[caller.f_lasti, source] = {
            name: each if _leads_to_code(each) else None for name, each in names.items()
        }
    return source, outer, inner


def _leads_to_code(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType)


NOTING_BUILTINS: Namespace = {"getattr": _getattr, "eval": _eval, "exec": _exec}
