"""What the text of a master notebook's answers says about a failure, where running its functions says nothing."""

import ast
import contextlib
from collections.abc import Iterator

from msgspec.structs import replace

from autograder.runtime.grading.host import program_of
from autograder.runtime.loading import magics
from autograder.runtime.loading.statements import Statement
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import CheckResult, FaultyLine, Result
from autograder.runtime.model.source import Cell
from autograder.runtime.model.status import Status
from autograder.runtime.protocol.messages import Program
from autograder.runtime.submission.work import Submission
from autograder.runtime.text import printable

_Answer = list[tuple[Cell, Statement]]


def with_notebook_answers(result: Result, work: Submission, bundle: Bundle) -> Result:
    """Otter's stub is `...`, which raises nothing, and many answers are variables. No score changes."""
    if not bundle.public.outline or result.problem:
        return result
    program = program_of(work, bundle)

    def explained(entry: CheckResult) -> CheckResult:
        if entry.status not in (Status.WRONG, Status.RAISED) or entry.check.hide_errors is not None:
            return entry
        answer = list(_answer_to(entry.check.question, program, bundle))
        if entry.subject.rpartition(".")[2] in _stubs_in(answer):
            message = f"{entry.subject} is not written yet: it is still `...`."
            return replace(entry, status=Status.UNFINISHED, message=message, hint="", frames=[], waits_for=[])
        is_open = entry.check.is_public and not entry.waits_for
        return replace(entry, where=_only_assignment(answer, entry, bundle)) if is_open else entry

    return replace(result, checks=list(map(explained, result.checks)))


def _answer_to(question: str, program: Program, bundle: Bundle) -> Iterator[tuple[Cell, Statement]]:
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
                yield from ((cell, Statement(node)) for node in nodes if start <= (index, node.lineno) < end)


def _stubs_in(answer: _Answer) -> set[str]:
    """The functions and methods that hold only `...`, and any docstring."""
    nodes = (node for _, statement in answer for node in ast.walk(statement.node))
    stubs, written = set[str](), set[str]()
    for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
        body = function.body[bool(ast.get_docstring(function)) :]
        is_stub = len(body) == 1 and isinstance(body[0], ast.Expr) and getattr(body[0].value, "value", 0) is Ellipsis
        (stubs if is_stub else written).add(function.name)
    return stubs - written


def _only_assignment(answer: _Answer, entry: CheckResult, bundle: Bundle) -> FaultyLine | None:
    """Where the answer is one statement, and has no function that could be at fault instead."""
    names = set(bundle.config.questions[entry.check.question].defines)
    binding = [(cell, statement) for cell, statement in answer if statement.binds & names]
    if len(binding) != 1 or any(statement.is_definition for _, statement in answer):
        return None
    [(cell, statement)] = binding
    line, name = statement.node.lineno, min(statement.binds & names)
    code = "".join(cell.text.split("\n")[line - 1 : line]).strip()
    location = replace(cell.location(line), file=printable(cell.file, 200))
    return FaultyLine(location, printable(code, 200), f"`{name}` gets its value here.")
