"""What the report says about loading: all that was skipped or assumed, bar the handout's own code."""

import ast
import linecache
from collections.abc import Iterable

from autograder.runtime.loading.statements import Statement
from autograder.runtime.protocol.messages import Program, Raised

_MAX_NOTES = 20
_MAX_PLACES = 8


class Notes:
    def __init__(self, program: Program) -> None:
        self.lines: list[str] = []
        self.unbound: dict[str, str] = {}  # a name that was never set -> a hint that says why
        self._unneeded: list[Statement] = []
        self._boilerplate, self._provided = set(program.boilerplate), program.provided

    def add(self, statement: Statement, remark: str) -> None:
        self.lines.append(f"{statement.location}: {remark}")

    def add_failure(self, statement: Statement, raised: Raised) -> None:
        remark = f"skipped, because it raised {raised.types[0]}: {raised.message}"
        self.unbound.update(dict.fromkeys(statement.binds, f"Its definition failed. {statement.location}: {remark}"))
        if statement.is_definition or not self.is_wholly_ours(statement):
            self.add(statement, remark)

    def add_unneeded(self, statement: Statement) -> None:
        """It raised or was cut short, and no graded code depends on it. One note lists all of these."""
        if not self.is_wholly_ours(statement):
            self._unneeded.append(statement)

    def shortlist(self) -> list[str]:
        return [*list(dict.fromkeys(self.lines))[:_MAX_NOTES], *self._unneeded_note()]

    def is_wholly_ours(self, statement: Statement) -> bool:
        """Whether it is in a file of the handout's, or has only lines that the stub has."""
        lines = linecache.getlines(statement.filename)[statement.node.lineno - 1 : statement.node.end_lineno]
        return statement.filename in self._provided or bare_lines(lines) <= self._boilerplate

    def is_untouched(self, statement: Statement) -> bool:
        """Whether it is one of the stub's unfinished definitions, or its unanswered `NAME = None`."""
        match statement.node:
            case ast.Assign(value=ast.Constant(None)):
                return self.is_wholly_ours(statement)
        is_unfinished = statement.is_definition and "NotImplementedError" in statement.mentions
        return is_unfinished and self.is_wholly_ours(statement)

    def _unneeded_note(self) -> list[str]:
        places = sorted({(s.location.file, s.location.cell or 0, s.location.line) for s in self._unneeded})
        listed: dict[str, list[int]] = {}
        for file, cell, line in places[:_MAX_PLACES]:
            listed.setdefault(f"{file}, {'cell' if cell else 'line'}", []).append(cell or line)
        text = "; ".join(f"{where} {', '.join(map(str, dict.fromkeys(numbers)))}" for where, numbers in listed.items())
        more = f" and {len(places) - _MAX_PLACES} more" if len(places) > _MAX_PLACES else ""
        return [f"Skipped top-level code that no graded definition needs: {text}{more}."] if places else []


def bare_lines(lines: Iterable[str]) -> set[str]:
    """Without indentation and comments, which say nothing about whose code it is."""
    return {line.partition("#")[0].strip() for line in lines} - {""}
