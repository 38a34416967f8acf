"""Runs one top-level statement: within its time, with the grader told of it, and with swapped definitions put in."""

import ast
import re
import sys
from collections.abc import Callable
from functools import cached_property
from types import CodeType, FrameType, ModuleType

from autograder.runtime.loading.budget import Budget, Cut
from autograder.runtime.loading.dependencies import Dependencies
from autograder.runtime.loading.notes import Notes
from autograder.runtime.loading.shell import run_to_completion
from autograder.runtime.loading.sources import Sources
from autograder.runtime.loading.statements import Statement
from autograder.runtime.loading.swap import Swapper
from autograder.runtime.loading.tracebacks import STUDENT_MARK
from autograder.runtime.model.source import Swap
from autograder.runtime.protocol.messages import Program
from autograder.runtime.text import points


class Runner:
    """`announce` hears of each statement that could take the process down, before it runs."""

    def __init__(self, program: Program, sources: Sources, notes: Notes, announce: Callable[[str], object]) -> None:
        self.program, self.notes, self.announce = program, notes, announce
        self.budget = Budget(program.seconds)
        self.overran: dict[str, bool] = {}  # as in `Loaded`
        self.graded = set(map(program.layout.top_level_name, program.entry_points))
        self.variables = set(map(program.layout.top_level_name, program.variables))
        self._sources = sources

    @cached_property
    def dependencies(self) -> Dependencies:
        """Worked out only when a statement is slow or fails."""
        shared = (name for swap in self.program.swaps for name in _shared_and_used(swap))
        return Dependencies(self._sources.reachable(), self.graded.union(shared), self.notes.is_wholly_ours)

    def execute(self, statement: Statement, module: ModuleType, swappers: list[Swapper]) -> BaseException | None:
        """What it raised, if anything."""
        statement.has_run = True
        try:
            if statement.is_instant or _imports_loaded_module(statement):
                exec(statement.code, vars(module))
            else:
                self._execute_watched(statement, vars(module))
        except BaseException as error:
            return error
        finally:
            for swapper in swappers:
                swapper.apply(module, assigned=statement.binds)
        return None

    def _execute_watched(self, statement: Statement, namespace: dict[str, object]) -> None:
        where, before = str(statement.location), dict(namespace)
        if how := self.program.abandoned.get(where):
            self.notes.add(statement, f"skipped, because it {how}.")
            return
        self.announce(where)

        def might_matter() -> bool:
            return self.dependencies.might_matter(statement, before)

        mattered = self.program.overran.get(where)
        try:
            if mattered is False and not might_matter():  # asked again, since a correction may need it
                raise Cut
            with self.budget.watching(statement.code, might_matter, has_overrun=bool(mattered)):
                _run(statement.code, namespace)
        except Cut as cut:
            namespace.update(before)  # a sweep that is stopped midway must not leave a constant at one of its values
            self.overran[where] = cut.after is not None
            if cut.after is None:
                self.notes.add_unneeded(statement)
            else:
                self.notes.add(statement, f"skipped, because it did not finish within {points(round(cut.after, 1))} s.")

    def is_caught(self, kind: type[BaseException]) -> bool:
        """Whether the student code that is running would catch this exception, and so may be relying on it."""
        names = {base.__name__ for base in kind.__mro__}
        frame: FrameType | None = sys._getframe()
        while frame:
            if STUDENT_MARK in frame.f_globals:
                for statement in self._sources.statements_in(frame.f_code.co_filename):
                    if any(_catches(node, frame.f_lineno, names) for node in ast.walk(statement.node)):
                        return True
            frame = frame.f_back
        return False


def _imports_loaded_module(statement: Statement) -> bool:
    match statement.node:
        case ast.Import([ast.alias(name)]):
            return name in sys.modules
    return False


def _run(code: CodeType, namespace: dict[str, object]) -> None:
    awaited = eval(code, namespace)
    if awaited is not None:  # a notebook's statement with `await` in it
        run_to_completion(awaited)


def _shared_and_used(swap: Swap) -> set[str]:
    """A swap is offered all of the given code. Were `demo` needed for that, every rerun would wait for it."""
    return set(re.findall(r"\w+", "\n".join(swap.statements))).intersection(swap.shared)


def _catches(node: ast.AST, line: int, names: set[str]) -> bool:
    if not (isinstance(node, ast.Try) and node.lineno <= line <= (node.body[-1].end_lineno or 0)):
        return False
    caught = [handler.type or ast.Name("BaseException") for handler in node.handlers]
    return any(getattr(part, "id", "") in names for kind in caught for part in ast.walk(kind))
