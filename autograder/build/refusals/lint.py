"""Finds, in a check file's source, the slips that pytest would pass over without a word."""

import ast
import re
from collections.abc import Collection, Iterator
from itertools import chain

from autograder.build.refusals import boundary
from autograder.build.refusals.subprocesses import started_programs
from autograder.course.assignment import Assignment, parse_file, read_text
from autograder.runtime.loading.statements import DEFINITIONS

_SCORING = {"weight", "partial_credit", "bonus"}
_DECORATORS = {*_SCORING, "number", "visibility", "tags", "hide_errors", "leaderboard"}
_VERDICTS = {"allclose", "isclose", "array_equal"}


def refuse_slips(assignment: Assignment, libraries: list[str]) -> None:
    """All that can be seen without importing the checks."""
    files = assignment.check_files
    for path in chain(assignment.published_files.values(), assignment.private_files.values()):
        if path.match("test*.py") and path not in files.values() and "gradescope_utils" in read_text(path):
            raise assignment.error(path, 1, "these checks would never run. Move the file into checks/.")
    unpublished = {path.stem for path in files.values()} - {path.stem for path in assignment.published_files.values()}
    for name, path in files.items():
        tree = parse_file(assignment, path)
        slips = _slips(tree, () if name.startswith("hidden/") else unpublished - {*assignment.config.modules})
        programs = started_programs(tree, list(assignment.config.modules))
        for line, problem in chain(slips, programs, boundary.unsupported(tree, assignment.config.module, libraries)):
            raise assignment.error(path, line, f"{problem}.")


def _slips(tree: ast.Module, unpublished: Collection[str]) -> Iterator[tuple[int, str]]:
    """Lines, and what is wrong with them. `unpublished` are the modules that this file must not import."""
    for node in ast.walk(tree):
        match node:
            case ast.Module(body) | ast.ClassDef(body=body):
                tests = [n for n in body if isinstance(n, DEFINITIONS) and _is_collected(n)]
                for index, test in enumerate(tests):
                    if any(test.name == earlier.name for earlier in tests[:index]):
                        yield test.lineno, f"{test.name} is defined twice, so the first would never run. Rename one"
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                for bare in (d for d in node.decorator_list if _last_name(d) in _DECORATORS):
                    yield bare.lineno, f"@{ast.unparse(bare)} needs parentheses, as in @weight(2)"
                if _is_weighted(node) and isinstance(last := node.body[-1], ast.Return) and _is_verdict(last.value):
                    yield last.lineno, "what a check returns is ignored. Write assert in place of return"
            case ast.Expr(value) if _is_verdict(value) and not isinstance(value, ast.Compare):
                yield node.lineno, "this result is ignored. Put assert before it"
            case ast.Assert(ast.Tuple()):
                yield node.lineno, "a tuple is always true. Remove the parentheses around the condition and message"
            case ast.Import([ast.alias(name), *_]) | ast.ImportFrom(name) if name in unpublished:
                yield node.lineno, f"{name}.py is hidden, so the handout would lack it. Move it to the public checks"


def weighted(tree: ast.Module) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef) and _is_weighted(node)]


def _is_weighted(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    return any(isinstance(d, ast.Call) and _last_name(d.func) in _SCORING for d in function.decorator_list)


def _is_collected(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> bool:
    return bool(re.match("[Tt]est", node.name)) or "TestCase" in str([*map(ast.unparse, getattr(node, "bases", ()))])


def _is_verdict(node: ast.expr | None) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and _last_name(node.func) in _VERDICTS)


def _last_name(node: ast.expr) -> str:
    return ast.unparse(node).rpartition(".")[2]
