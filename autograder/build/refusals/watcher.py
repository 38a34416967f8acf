"""Watches a check run on the reference, for steps that look at student code and see nothing of it.

A check that takes such a step passes whatever the student does. Only a run tells which values are the student's.
"""

import ast
import contextlib
import re
import sys
from collections.abc import Iterator, Mapping
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from autograder.build.refusals import aliasing
from autograder.runtime.checks.execution import Execution
from autograder.runtime.checks.failure import StudentError, Unsupported
from autograder.runtime.checks.proxy import imports
from autograder.runtime.checks.proxy.handles import Handle
from autograder.runtime.checks.proxy.link import Link
from autograder.runtime.protocol.codecs import codec_of

COPIES = "arrays and containers reach student code, and come back, as copies. Use assert_unchanged, or compare values"
NO_SOURCE = (
    "a check cannot read student code's source, signature or namespace, which are in another process. "
    "Use assert_not_used or assert_no_loops, or test behaviour"
)
_NO_ATTRIBUTES = "an exception from student code keeps only its type and message. Match those"
_INTROSPECTING_FUNCTION = re.compile(
    r"inspect\.(get(?!doc)\w+|signature|findsource|is(generator|coroutine)function|isbuiltin)|dis\.\w+|importlib\.reload"
)
_INTROSPECTED_ATTRIBUTE = re.compile(
    r"__(code|file|globals|dict|closure|(kw)?defaults|annotations|wrapped|signature|func|mro)__"
)


class Watcher:
    """`trees` are the check files' source, by the paths that they run under."""

    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        self._distinguished = {file: aliasing.distinguished(tree) for file, tree in trees.items()}
        self._probes = {file: aliasing.probes(tree) for file, tree in trees.items()}
        self._execution: Execution
        self._crossed: list[Any] = []  # what student code has been given, and has returned

    @contextlib.contextmanager
    def watching(self, execution: Execution) -> Iterator[None]:
        self._execution, self._crossed = execution, []
        outer = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(outer)

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        file = frame.f_code.co_filename
        if file in self._probes:
            return self._on_line if self._probes[file] or self._distinguished[file] else None
        if frame.f_code is Link.request.__code__:
            is_students = frame.f_locals["self"] is self._execution.student._link
            return self._on_request if is_students and any(self._probes.values()) else None
        if frame.f_back and frame.f_back.f_code.co_filename in self._probes:
            self._on_call_from_check(frame)
        return None

    def _on_call_from_check(self, frame: FrameType) -> None:
        code = frame.f_code
        arguments = [frame.f_locals.get(name) for name in code.co_varnames[: code.co_argcount]]
        if not arguments:
            return
        kind = type(arguments[0])
        is_students = issubclass(kind, Handle) or kind.__module__ == imports.__name__
        if code.co_name == "__getattr__":
            attribute = str(arguments[-1])
            if is_students and _INTROSPECTED_ATTRIBUTE.fullmatch(attribute):
                self._refuse(NO_SOURCE)
            if issubclass(kind, StudentError) and not attribute.startswith("__"):
                self._refuse(_NO_ATTRIBUTES)
        elif is_students and _INTROSPECTING_FUNCTION.fullmatch(f"{frame.f_globals.get('__name__')}.{code.co_name}"):
            self._refuse(NO_SOURCE)

    def _on_request(self, frame: FrameType, event: str, result: object) -> Any:
        if event == "return":
            self._crossed += _mutables_in([result, frame.f_locals["operands"], frame.f_locals["keywords"]])
        return self._on_request

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if event != "line":
            return self._on_line
        file = frame.f_code.co_filename
        for operand in self._distinguished[file].get(frame.f_lineno, ()):
            with contextlib.suppress(Exception):
                if _is_copied(eval(operand, frame.f_globals, frame.f_locals)):
                    self._refuse(COPIES)
        for name in self._probes[file].get(frame.f_lineno, ()):
            changed = _mutables_in(frame.f_locals.get(name))
            if any(value is other for value in changed for other in self._crossed):
                self._refuse(f"changing {name} cannot show whether it shares memory with anything: {COPIES}")
        return self._on_line

    def _refuse(self, why: str) -> NoReturn:
        self._execution.fatal = error = Unsupported(why)  # so that it stands even if the check catches it
        raise error


def _is_copied(value: Any) -> bool:
    codec = codec_of(value)
    is_linked = bool(codec and codec.may_be_linked and getattr(value, "requires_grad", False))
    return bool(codec and codec.overwrite) and not is_linked and type(value) is not np.random.Generator


def _mutables_in(value: Any, depth: int = 3) -> list[Any]:
    found = [value] if _is_copied(value) else []
    if depth and issubclass(type(value), (list, tuple, dict)):
        items = value.values() if isinstance(value, dict) else value
        found += [inner for item in items for inner in _mutables_in(item, depth - 1)]
    return found
