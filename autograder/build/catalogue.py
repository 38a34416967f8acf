"""Reads mistakes.py, and records how each mistake fails the public checks."""

import ast
import sys
from dataclasses import dataclass
from typing import Any

from autograder.build.corrections import Statements
from autograder.build.time_limit import time_limit
from autograder.course.assignment import Assignment, parse_file
from autograder.course.solution import Solution
from autograder.runtime.grading.grader import Grader
from autograder.runtime.grading.host import transport_to
from autograder.runtime.grading.live_host import LiveHost
from autograder.runtime.loading.steps import DEFINITIONS
from autograder.runtime.model.bundle import Mistake
from autograder.runtime.model.config import Config
from autograder.runtime.model.source import Swap


@dataclass(frozen=True)
class CatalogueItem:
    id: str
    line: int
    replaces: str
    question: str | None  # None where no question says that it defines `replaces`
    hint: str
    swap: Swap


def read_catalogue(solution: Solution, config: Config) -> list[CatalogueItem]:
    assignment = solution.assignment
    path = assignment.private / "mistakes.py"
    if not path.is_file():
        return []
    tree = parse_file(assignment, path)
    marked = []
    for node in (node for node in tree.body if isinstance(node, DEFINITIONS)):
        if marks := [d for d in node.decorator_list if ast.unparse(getattr(d, "func", d)).endswith("mistake")]:
            node.decorator_list.remove(marks[0])
            marked.append((node, marks[0]))
    statements, entries = Statements(tree), {}
    for node, mark in marked:
        try:
            replaces, hint = _arguments(mark, statements)
        except Exception as error:
            message = f'write @mistake("definition", "The hint."). {type(error).__name__}: {error}'
            raise assignment.error(path, mark.lineno, message) from None
        if replaces not in solution.definitions:
            raise assignment.error(path, mark.lineno, f"the reference does not define {replaces}. Check its spelling.")
        if node.name in entries:
            raise assignment.error(path, node.lineno, f"there is already a mistake called {node.name}. Rename one.")
        swap = Swap(statements.needed_by([node]), {replaces: node.name})
        entries[node.name] = CatalogueItem(node.name, node.lineno, replaces, _question_of(replaces, config), hint, swap)
    return list(entries.values())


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
    path, bundle = assignment.private / "mistakes.py", grader.bundle
    try:
        host = LiveHost(grader.reference.load(entry.swap))
    except Exception as error:
        message = f"{entry.id} cannot be swapped into the reference: {type(error).__name__}: {error}"
        raise assignment.error(path, entry.line, message) from None
    failures, question = {}, entry.question
    for check in bundle.public.checks:
        for case in check.cases if entry.question in (None, check.question) else ():
            with time_limit(bundle.config.limits.check_seconds):
                outcome, _ = grader.run_case("", check, case, transport_to(host))
            host.end_check()
            if isinstance(outcome.error, NameError) and not isinstance(outcome.error, UnboundLocalError):
                message = f"{entry.id} raises NameError: {outcome.error}. Import or define that name in this file."
                raise assignment.error(path, entry.line, message)
            if outcome.fingerprint:
                failures[case], question = outcome.fingerprint, question or check.question
    return Mistake(entry.id, question or "", entry.hint, failures)
