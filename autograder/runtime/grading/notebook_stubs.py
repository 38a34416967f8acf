"""Tells an unwritten function in a master notebook from a wrong one. Otter's stub is `...`, which raises nothing."""

import ast
import contextlib
from collections.abc import Iterator

from msgspec.structs import replace

from autograder.runtime.grading.host import program_of
from autograder.runtime.loading import magics
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.messages import Program
from autograder.runtime.submission.work import Submission


def with_notebook_stubs(result: Result, work: Submission, bundle: Bundle) -> Result:
    """No score changes."""
    if not bundle.public.outline or result.problem:
        return result
    program = program_of(work, bundle)

    def explained(entry: CheckResult) -> CheckResult:
        if entry.status not in (Status.WRONG, Status.RAISED) or entry.check.hide_errors is not None:
            return entry
        if entry.subject.rpartition(".")[2] not in _stubs_in(_answer_to(entry.check.question, program, bundle)):
            return entry
        message = f"{entry.subject} is not written yet: it is still `...`."
        return replace(entry, status=Status.UNFINISHED, message=message, hint="", frames=[], waits_for=[])

    return replace(result, checks=list(map(explained, result.checks)))


def _answer_to(question: str, program: Program, bundle: Bundle) -> Iterator[ast.stmt]:
    """The top-level statements between the previous question's tests and this one's last."""
    assert bundle.public.outline
    own = [number for number, stop in enumerate(bundle.public.outline.stops) if stop.question == question]
    if not own:
        return
    start, end = program.stops[own[0] - 1] if own[0] else (0, 0), program.stops[own[-1]]
    for index, cell in enumerate(program.cells):
        if start[0] <= index <= end[0] and cell.file == program.cells[-1].file:
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                nodes = ast.parse(magics.as_python(cell.text)).body
                yield from (node for node in nodes if start <= (index, node.lineno) < end)


def _stubs_in(answer: Iterator[ast.stmt]) -> set[str]:
    """The functions and methods that hold only `...`, and any docstring."""
    nodes = (node for statement in answer for node in ast.walk(statement))
    stubs, written = set[str](), set[str]()
    for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
        body = function.body[bool(ast.get_docstring(function)) :]
        is_stub = len(body) == 1 and isinstance(body[0], ast.Expr) and getattr(body[0].value, "value", 0) is Ellipsis
        (stubs if is_stub else written).add(function.name)
    return stubs - written
