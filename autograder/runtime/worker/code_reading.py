"""Finds the loops and the named functions in a definition, and in the student's helpers that it uses.

It reads the loaded code, not the text: comments and strings do not count, and an alias hides nothing. What the code
has so far done with `getattr`, `eval` and `exec` is read as if it had been written out.
"""

import builtins
import contextlib
import dis
import functools
import inspect
import os
import pkgutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.runtime.loading.lookups import NOTING_BUILTINS, Lookups, Namespace, lookups
from autograder.runtime.loading.tracebacks import STUDENT_MARK
from autograder.runtime.model.source import Location

Finding = tuple[str, str, str]  # what was found, the function that it is in, and its place

_LOOPS_IN_DISGUISE = {
    "map": map,
    "np.vectorize": np.vectorize,
    "np.frompyfunc": np.frompyfunc,
    "np.apply_along_axis": np.apply_along_axis,
}
_ABBREVIATIONS = {"np": "numpy", "pd": "pandas", "nn": "torch.nn", "F": "torch.nn.functional"}
_IMPLICIT_METHODS = {"__init__", "__call__", "forward"}  # using an object runs these without naming them
_ENDS_FLOW = {"RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE"}
_ALWAYS_JUMPS = {"JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_ABSOLUTE", "JUMP_BACKWARD_NO_INTERRUPT"}
_JUMPS = {*dis.hasjrel, *dis.hasjabs}
_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_UNKNOWN = object()


@dataclass
class Mention:
    name: str
    value: Any  # what the name stands for, or `_UNKNOWN`
    offset: int


@dataclass
class Body:
    """The code of a function, or of a function or comprehension inside it."""

    function: FunctionType
    code: CodeType
    mentions: list[Mention]
    evaluated_at: tuple["Body", int] | None = None  # code from a string is reported where it was run

    def finding(self, what: str, offset: int) -> Finding:
        if self.evaluated_at:
            return self.evaluated_at[0].finding(what, self.evaluated_at[1])
        lines = (line for start, end, line in self.code.co_lines() if start <= offset < end and line)
        file = self.function.__globals__.get(STUDENT_MARK) or self.code.co_filename
        return what, self.function.__qualname__, str(Location.in_code(file, next(lines, self.code.co_firstlineno)))


def find_loop(definition: Any, allowed: list[str]) -> Finding | None:
    for body in _bodies(definition, allowed):
        if (offset := _first_loop(body.code)) is not None:
            return body.finding("a loop", offset)
        for mention in body.mentions:
            value = type(mention.value) if isinstance(mention.value, np.vectorize) else mention.value
            for name, disguise in _LOOPS_IN_DISGUISE.items():
                if value is disguise:
                    return body.finding(f"{name}, which is a Python loop", mention.offset)
    return None


def find_use(definition: Any, names: list[str], allowed: list[str]) -> Finding | None:
    """A dotted name means that very object, or all of a module. A bare one means whatever is called so."""
    forbidden = {name: _import_object(name) for name in names if "." in name}
    for body in _bodies(definition, allowed):
        for mention in body.mentions:
            for name in names:
                if _is_within(mention.value, forbidden[name]) if "." in name else _is_called(mention, name):
                    return body.finding(name, mention.offset)
    return None


def _import_object(name: str) -> Any:
    first, _, rest = name.partition(".")
    return pkgutil.resolve_name(f"{_ABBREVIATIONS.get(first, first)}.{rest}")


def _is_within(value: Any, forbidden: Any) -> bool:
    if value is forbidden:
        return True
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return isinstance(forbidden, ModuleType) and f"{home}.".startswith(f"{forbidden.__name__}.")


def _is_called(mention: Mention, name: str) -> bool:
    value = mention.value
    if value is _UNKNOWN:
        return mention.name == name
    if _is_students(value) or not (callable(value) or isinstance(value, ModuleType)):
        return False  # their own function or constant may share the name
    library = str(getattr(value, "__module__", "")).partition(".")[0]
    return name in (mention.name, getattr(value, "__name__", ""), library)


def _is_students(value: Any) -> bool:
    if isinstance(value, type):
        return any(_is_students(_unwrapped(member)) for member in vars(value).values() if not isinstance(member, type))
    if not isinstance(value, FunctionType) or value in NOTING_BUILTINS.values():
        return False
    file = value.__code__.co_filename
    return not (file.startswith((_STANDARD_LIBRARY, "<frozen")) or f"-packages{os.sep}" in file)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, functools.partial):
        return _unwrapped(value.func)
    if isinstance(value, property):
        return value.fget
    if inspect.ismethod(value) or isinstance(value, (staticmethod, classmethod)):
        return _unwrapped(value.__func__)
    is_library_wrapper = callable(value) and not isinstance(value, type) and not _is_students(value)
    return inspect.unwrap(value) if is_library_wrapper and "__wrapped__" in dir(value) else value


def _bodies(definition: Any, allowed: list[str]) -> Iterator[Body]:
    """Those of `definition` and of every helper that it reaches. A method is reached by its name."""
    pending = [definition]
    if isinstance(definition, type):
        pending += vars(definition).values()
    elif inspect.ismethod(definition):
        pending.insert(0, definition.__self__)
    classes: list[type] = []
    names = set() if inspect.ismethod(definition) else set(_IMPLICIT_METHODS)
    seen: set[FunctionType] = set()
    while pending:
        value = _unwrapped(pending.pop())
        if not isinstance(value, FunctionType):
            kind = value if isinstance(value, type) else type(value)
            classes += [base for base in kind.__mro__ if base not in classes and _is_students(base)]
        elif _is_students(value) and value not in seen and not _is_allowed(value, allowed):
            seen.add(value)
            owner = value.__globals__.get(value.__qualname__.partition(".")[0])
            if len(seen) == 1 and isinstance(owner, type):  # a method does not run its own class's constructor
                names -= _IMPLICIT_METHODS
                pending.append(owner)
            for body in _read(value, value.__code__, _outer_variables(value), value.__globals__):
                yield body
                names.update(mention.name for mention in body.mentions)
                pending += [mention.value for mention in body.mentions]
                if any(_is_students(mention.value) and isinstance(mention.value, type) for mention in body.mentions):
                    names |= _IMPLICIT_METHODS
        if not pending:
            members = (_unwrapped(vars(kind)[name]) for kind in classes for name in sorted(names & vars(kind).keys()))
            functions = (member for member in members if isinstance(member, FunctionType) and _is_students(member))
            pending = [
                function for function in functions if function not in seen and not _is_allowed(function, allowed)
            ]


def _is_allowed(function: FunctionType, allowed: list[str]) -> bool:
    return not {function.__qualname__, *function.__qualname__.split(".")}.isdisjoint(allowed)


def _outer_variables(function: FunctionType) -> dict[str, Any]:
    """What its parameters default to, and what it closes over."""
    code = function.__code__
    variables = dict(zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ())))
    variables.update(function.__kwdefaults__ or {})
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # not yet assigned
            variables[name] = cell.cell_contents
    return variables


def _read(
    function: FunctionType, code: CodeType, outer: Namespace, scope: Namespace, within: tuple[CodeType, ...] = ()
) -> Iterator[Body]:
    """Follow each chain of names, such as `np.linalg.inv`, as far as it is known without running anything.

    `scope` holds the global names, and `within` the evaluated strings that led here, which may evaluate themselves.
    """
    looked_up = lookups.get(code, Lookups())
    variables, mentions = dict(outer), list(_attributes_in(looked_up))
    latest = module = _UNKNOWN
    for instruction in dis.get_instructions(code):
        operation, name = instruction.opname, instruction.argval
        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            latest = scope.get(name, vars(builtins).get(name, _UNKNOWN))
        elif operation in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"):
            latest = getattr(latest, name, _UNKNOWN) if isinstance(latest, (ModuleType, type)) else _UNKNOWN
        elif operation == "IMPORT_NAME":
            latest = module = _imported(name)
        elif operation == "IMPORT_FROM":
            latest = getattr(module, name, _UNKNOWN)
        elif "_FAST" in operation or "_DEREF" in operation:  # Python 3.13 joins two of these into one instruction
            first, last = name if isinstance(name, tuple) else (name, name)
            if operation.startswith("STORE"):
                variables[first] = sys.modules.get(first, latest) if isinstance(latest, ModuleType) else latest
            name, latest = last, variables.get(last, _UNKNOWN)
            if latest is _UNKNOWN:
                continue
        else:
            latest = latest if operation == "EXTENDED_ARG" else _UNKNOWN
            continue
        mentions.append(Mention(name, latest, instruction.offset))
    yield (body := Body(function, code, mentions))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            closure = {name: variables.get(name, _UNKNOWN) for name in constant.co_freevars}
            yield from _read(function, constant, closure, scope, within)
    for (offset, evaluated), names in looked_up.evaluated.items():
        for inner in () if evaluated in within else _read(function, evaluated, {}, names, (*within, evaluated)):
            yield replace(inner, evaluated_at=(body, offset))


def _attributes_in(looked_up: Lookups) -> Iterator[Mention]:
    """Not those of the student's own objects: code that goes through all of an object's does not run each method."""
    for (offset, name), home in looked_up.attributes.items():
        if not _is_students(home) and (value := getattr(home, name, _UNKNOWN)) is not _UNKNOWN:
            yield Mention(name, value, offset)


def _imported(name: str) -> Any:
    try:
        return pkgutil.resolve_name(f"{name}:")
    except Exception:  # calling the function would raise too, and say so better
        return _UNKNOWN


def _first_loop(code: CodeType) -> int | None:
    """Where a loop starts. Not every jump back is one: Python 3.12 also returns so from an `except` block."""
    instructions = list(dis.get_instructions(code))
    successors: dict[int, list[int]] = {instruction.offset: [] for instruction in instructions}
    for instruction, following in zip(instructions, instructions[1:]):
        if instruction.opname not in _ENDS_FLOW | _ALWAYS_JUMPS:
            successors[instruction.offset].append(following.offset)
    jumps = [instruction for instruction in instructions if instruction.opcode in _JUMPS]
    for jump in jumps:
        successors[jump.offset].append(jump.argval)
    for jump in jumps:
        if jump.opname == "FOR_ITER":
            return jump.offset
        if jump.argval <= jump.offset and jump.offset in _reachable(jump.argval, successors):
            return int(jump.argval)
    return None


def _reachable(start: int, successors: dict[int, list[int]]) -> set[int]:
    found, pending = {start}, [start]
    while pending:
        new = set(successors[pending.pop()]) - found
        found |= new
        pending += new
    return found
