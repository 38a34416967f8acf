"""What the report says about loading: all that was skipped or assumed, bar the handout's own code."""

import ast
import linecache
from collections.abc import Iterable

from autograder.runtime.loading.steps import Step
from autograder.runtime.protocol.messages import Program

_MAX_NOTES = 20
_MAX_PLACES = 12


class Notes:
    def __init__(self, program: Program) -> None:
        self.lines: list[str] = []
        self._boilerplate, self._provided = set(program.boilerplate), program.provided

    def add(self, step: Step, remark: str) -> None:
        self.lines.append(f"{step.where}: {remark}")

    def add_skipped(self, steps: list[Step]) -> None:
        places = list({(step.place, step.node.lineno): 0 for step in steps if not self.is_ours(step)})
        lines: dict[str, list[str]] = {}
        for place, line in places[:_MAX_PLACES]:
            lines.setdefault(place, []).append(str(line))
        if lines:
            listed = "; ".join(f"{place}, line {', '.join(numbers)}" for place, numbers in lines.items())
            more = f" and {len(places) - _MAX_PLACES} more" if len(places) > _MAX_PLACES else ""
            self.lines.append(f"Skipped top-level code that no graded definition needs: {listed}{more}.")

    def shortlist(self) -> list[str]:
        return list(dict.fromkeys(self.lines))[:_MAX_NOTES]

    def is_ours(self, step: Step) -> bool:
        """Whether it is in a file of the handout's, or starts as one of the stub's statements does."""
        first = (step.guards[0] if step.guards else step.node).lineno
        return step.place.rpartition("/")[2] in self._provided or self._are_ours(step.place, first, first)

    def is_untouched(self, step: Step) -> bool:
        """Whether it is one of the stub's unfinished definitions, or its unanswered `NAME = None`."""
        match step.node:
            case ast.Assign(value=ast.Constant(None)):
                is_unfinished = True
            case _:
                is_unfinished = step.is_definition and "NotImplementedError" in step.mentions
        first, last = step.node.lineno, step.node.end_lineno
        return is_unfinished and self._are_ours(step.place, first, last or first)

    def _are_ours(self, place: str, first: int, last: int) -> bool:
        return bare_lines(linecache.getlines(place)[first - 1 : last]) <= self._boilerplate


def bare_lines(lines: Iterable[str]) -> set[str]:
    """Without indentation and comments, which say nothing about whose code it is."""
    return {line.partition("#")[0].strip() for line in lines} - {""}
