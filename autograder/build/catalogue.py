"""Reads the known mistakes, and records how each fails the public checks."""

import ast
import functools
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.build.corrections import Statements
from autograder.build.time_limit import time_limit
from autograder.course.assignment import Assignment, parse_file
from autograder.course.solution import Solution
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.host import transport_to
from autograder.runtime.grading.live_host import LiveHost
from autograder.runtime.loading.statements import DEFINITIONS
from autograder.runtime.model.bundle import Mistake
from autograder.runtime.model.config import Config
from autograder.runtime.model.source import Swap


@dataclass(frozen=True)
class CatalogueItem:
    id: str
    path: Path
    line: int
    replaces: str
    question: str | None  # None where no question says that it defines `replaces`
    hint: str
    swap: Swap


def read_catalogue(solution: Solution, config: Config) -> list[CatalogueItem]:
    """The mistakes of `mistakes.py` and of every Python file in `mistakes/`."""
    assignment = solution.assignment
    paths = [path for name, path in assignment.private_files.items() if re.fullmatch(r"mistakes(/.*)?\.py", name)]
    entries: dict[str, CatalogueItem] = {}
    for path in paths:
        for entry in _read_file(path, solution, config):
            if first := entries.get(entry.id):
                place = f"{first.path.relative_to(assignment.private).as_posix()}:{first.line}"
                message = f"there is already a mistake called {entry.id}, at {place}. Rename one."
                raise assignment.error(path, entry.line, message)
            entries[entry.id] = entry
    return list(entries.values())


def _read_file(path: Path, solution: Solution, config: Config) -> Iterator[CatalogueItem]:
    assignment = solution.assignment
    tree = parse_file(assignment, path)
    marked = []
    for node in tree.body:
        if isinstance(node, ast.ImportFrom) and node.level:
            message = "files of mistakes cannot import one another. Define the helper in this file."
            raise assignment.error(path, node.lineno, message)
        if isinstance(node, DEFINITIONS) and (mark := next(filter(_is_mark, node.decorator_list), None)):
            node.decorator_list.remove(mark)
            marked.append((node, mark))
    statements = Statements(tree)
    for node, mark in marked:
        try:
            replaces, hint = _arguments(mark, statements)
        except Exception as error:
            message = f'write @mistake("definition", "The hint."). {type(error).__name__}: {error}'
            raise assignment.error(path, mark.lineno, message) from None
        if replaces not in solution.definitions:
            message = f"the reference does not define {replaces}. {solution.advice_on_unknown(replaces)}"
            raise assignment.error(path, mark.lineno, message)
        module, target = solution.layout.split(replaces)
        swap = Swap(statements.needed_by([node]), {target: node.name}, module=module)
        yield CatalogueItem(node.name, path, node.lineno, replaces, _question_of(replaces, config), hint, swap)


def _is_mark(decorator: ast.expr) -> bool:
    return ast.unparse(getattr(decorator, "func", decorator)).endswith("mistake")


def _arguments(mark: ast.expr, statements: Statements) -> tuple[str, str]:
    """The decorator's arguments, which may use the file's constants. The file as a whole is never run."""

    def mistake(replaces: str, hint: str) -> tuple[str, str]:
        return replaces.strip(), hint.strip()

    if not isinstance(mark, ast.Call):
        raise TypeError("the decorator has no arguments")
    call = ast.Expr(ast.Call(ast.Name("_mistake"), mark.args, mark.keywords), lineno=sys.maxsize)
    *constants, source = statements.needed_by([call])
    scope: dict[str, Any] = {"_mistake": mistake}
    exec("\n".join(constants), scope)
    arguments: tuple[str, str] = eval(source, scope)
    return arguments


def _question_of(definition: str, config: Config) -> str | None:
    for name, question in config.questions.items():
        if any(f"{definition}.".startswith(f"{own}.") or own.startswith(f"{definition}.") for own in question.defines):
            return name
    return None


def record(entry: CatalogueItem, grader: Grader, assignment: Assignment) -> Mistake:
    """Mistakes are the course's own code, so they run in this process, which is many times faster than a worker."""
    path, bundle = entry.path, grader.bundle

    @functools.cache
    def host_at(stop: int | None) -> LiveHost:
        try:
            return LiveHost(grader.reference.load(entry.swap, stop))
        except Exception as error:
            message = f"{entry.id} cannot be swapped into the reference: {type(error).__name__}: {error}"
            raise assignment.error(path, entry.line, message) from None

    if not bundle.public.outline:
        host_at(None)  # even if no public check will use it
    failures, question = {}, entry.question
    for check in bundle.public.checks:
        for case in check.cases if entry.question in (None, check.question) else ():
            host = host_at(bundle.stop_of(check))
            with time_limit(bundle.config.limits.check_seconds):
                outcome, _ = grader.run_case("", check, case, transport_to(host))
            host.end_check()
            if isinstance(outcome.error, NameError) and not isinstance(outcome.error, UnboundLocalError):
                message = f"{entry.id} raises NameError: {outcome.error}. Import or define that name in this file."
                raise assignment.error(path, entry.line, message)
            if outcome.fingerprint:
                failures[case], question = outcome.fingerprint, question or check.question
    return Mistake(entry.id, question or "", entry.replaces, entry.hint, failures)
