"""Finds checks that would test nothing, or fail everybody, because student code runs in another process."""

import ast
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.build.refusals.watcher import COPIES, NO_SOURCE
from autograder.runtime.checks.execution import Transport
from autograder.runtime.checks.failure import Unsupported
from autograder.runtime.loading.imports import DECORATIVE
from autograder.runtime.protocol.channel import Answer, Frame

_UNSEEN = {
    r"(simplefilter|filterwarnings|catch_warnings)\(.*('error|record=True)|(errstate|seterr)\(.*'raise'"
    r"|\b(warns|deprecated_call|assertWarns\w*|assert_warns|assert_no_warnings|assert(No)?Logs)\(": (
        "warnings and logs stay in the process that runs student code. Check the result, as with np.isfinite"
    ),
    r"redirect_stderr\(|readouterr\(\)\.err$": "student code's standard error is not kept. Check what it prints",
    r"(shares|may_share)_memory\(|\.flags\.owndata$": COPIES,
    r"\.(data_ptr|is_contiguous|stride|untyped_storage)\(\)$|\.grad_fn\.\w+$|^type\(.*\.grad_fn\)$": (
        "a tensor comes back as a copy, with neither its memory layout nor its graph. Compare values and gradients"
    ),
}


def unsupported(tree: ast.Module, module: str, libraries: list[str]) -> Iterator[tuple[int, str]]:
    """The lines of a check file that cannot have their effect on student code, and why."""
    origins, own_file = {}, re.compile(rf"(.*/)?{re.escape(module)}\.(py|ipynb)")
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
            case ast.Call(ast.Name("vars" | "dir"), [target]) | ast.Attribute(target, "__dict__"):
                if origin(target) == module:
                    yield node.lineno, NO_SOURCE
            case ast.Compare(_, [ast.NotIn()], [target]) if origin(target) == "sys.modules":
                yield node.lineno, "student code imports in another process, and only what `libraries` allows"
            case ast.Call(function, arguments) if re.search(r"\b(open|Path|join|exists)$", ast.unparse(function)):
                if any(isinstance(text, ast.Constant) and own_file.fullmatch(str(text.value)) for text in arguments):
                    yield node.lineno, NO_SOURCE
        library = patched.partition(".")[0]
        if library in {*sys.stdlib_module_names, *libraries} - DECORATIVE and patched != "sys.stdout":
            advice = f'Patch a name in the module instead, as in mock.patch("{module}.input")'
            yield node.lineno, f"patching {patched} does not reach student code, in another process. {advice}"
        if isinstance(node, (ast.Call, ast.Attribute)):
            text = ast.unparse(node)
            yield from ((node.lineno, why) for pattern, why in _UNSEEN.items() if re.search(pattern, text))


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
