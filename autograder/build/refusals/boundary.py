"""Finds checks that would test nothing, or fail everybody, because student code runs in another process."""

import ast
import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np

from autograder.runtime.checks.execution import Transport
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.loading.imports import DECORATIVE
from autograder.runtime.protocol.channel import Answer, Frame

_COPIES = "arrays and containers reach student code, and come back, as copies. Use assert_unchanged, or compare values"
_UNSEEN = {
    r"(simplefilter|filterwarnings|catch_warnings)\(.*('error|record=True)|(errstate|seterr)\(.*'raise'"
    r"|\b(warns|deprecated_call|assertWarns\w*|assert_warns|assert_no_warnings|assert(No)?Logs)\(": (
        "warnings and logs stay in the process that runs student code. Check the result, as with np.isfinite"
    ),
    r"redirect_stderr\(|readouterr\(\)\.err$": "student code's standard error is not kept. Check what it prints",
    r"(shares|may_share)_memory\(|\.flags\.owndata$": _COPIES,
}


def unsupported(tree: ast.Module, module: str, libraries: list[str]) -> Iterator[tuple[int, str]]:
    """The lines of a check file that cannot have their effect on student code, and why."""
    origins = {}
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            full = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            origins[alias.asname or alias.name] = full

    def origin(node: ast.expr) -> str:
        if isinstance(node, ast.Constant):
            return str(node.value)
        root, dot, rest = ast.unparse(node).partition(".")
        return origins.get(root, module if root == "student" else "") + dot + rest

    for node in (node for node in ast.walk(tree) if isinstance(node, (ast.stmt, ast.expr))):
        patched = ""
        match node:
            case ast.ClassDef(bases=bases) if any(origin(base).startswith(f"{module}.") for base in bases):
                yield node.lineno, "a check cannot subclass a student's class. Put the subclass in the reference"
            case ast.Call(function, [target, *rest]) if re.search(r"(\b|monkey)patch(\.\w+)?$", ast.unparse(function)):
                names = [str(name.value) for name in rest[:1] if isinstance(name, ast.Constant)]
                patched = ".".join([origin(target), *(() if isinstance(target, ast.Constant) else names)])
            case ast.Assign([ast.Attribute() as target]):
                patched = origin(target) if re.match(r"sys\.std|builtins|numpy|random", origin(target)) else ""
        library = patched.partition(".")[0]
        if library in {*sys.stdlib_module_names, *libraries} - DECORATIVE and patched != "sys.stdout":
            advice = f'Patch a name in the module instead, as in mock.patch("{module}.input")'
            yield node.lineno, f"patching {patched} does not reach student code, in another process. {advice}"
        if isinstance(node, (ast.Call, ast.Attribute)):
            text = ast.unparse(node)
            yield from ((node.lineno, why) for pattern, why in _UNSEEN.items() if re.search(pattern, text))


def distinguished(tree: ast.Module) -> dict[int, list[str]]:
    """By line, what assertions compare with `is not`, where it can be evaluated again without a call."""
    found: dict[int, list[str]] = {}
    assertions = [node for node in ast.walk(tree) if isinstance(node, (ast.Assert, ast.Expr))]
    for node in (node for assertion in assertions for node in ast.walk(assertion)):
        match node:
            case ast.Compare(a, [ast.IsNot()], [b]) | ast.Call(ast.Attribute(attr="assertIsNot"), [a, b, *_]):
                if not isinstance(b, ast.Constant):
                    found[node.lineno] = [text for text in map(ast.unparse, (a, b)) if "(" not in text]
    return found


@contextlib.contextmanager
def watching_identity(comparisons: dict[str, dict[int, list[str]]]) -> Iterator[None]:
    """`is not` means something between student objects, but always holds between copies. Only a run tells which."""

    def trace(frame: FrameType, event: str, _: object) -> Any:
        lines = comparisons.get(frame.f_code.co_filename)
        for operand in lines.get(frame.f_lineno, ()) if lines and event == "line" else ():
            with contextlib.suppress(Exception):
                if isinstance(eval(operand, frame.f_globals, frame.f_locals), (np.ndarray, list, dict, set)):
                    raise Unsupported(_COPIES)
        return trace if lines else None

    outer = sys.gettrace()
    sys.settrace(trace if any(comparisons.values()) else outer)
    try:
        yield
    finally:
        sys.settrace(outer)


def refusing_paths(transport: Transport, root: Path) -> Transport:
    """Build runs the reference unconfined, so it could open files here that no submission can."""
    folders = [os.fsencode(os.path.join(folder, "")) for folder in (root, tempfile.gettempdir())]

    def exchange(request: Frame, answer: Answer, name: str) -> Frame:
        if any(folder in request for folder in folders):
            raise Unsupported(
                'graded code cannot open the grader\'s files. Pass the contents, or "data/FILE" if public'
            )
        return transport(request, answer, name)

    return exchange
