"""Names a line where no single edit mends the failure, from the edits that came close and from what depends on what."""

from collections import Counter
from collections.abc import Iterator

from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.diagnosis.lab.edit import Edit
from autograder.runtime.diagnosis.lab.influence import Part
from autograder.runtime.diagnosis.lab.replay import Effect
from autograder.runtime.diagnosis.lab.watch import Line
from autograder.runtime.diagnosis.orders import Spot

_MOST_LINES = 3  # that the evidence may leave open. With more, naming one would be a guess.


class NearMisses:
    def __init__(self) -> None:
        self._edits: dict[Effect, list[Edit]] = {Effect.MENDS_A_PART: [], Effect.HEADS_THE_RIGHT_WAY: []}

    def note(self, edit: Edit, effect: Effect) -> None:
        if effect in self._edits:
            self._edits[effect].append(edit)

    def spots(self, causes: list[Part], last_lines: set[Line]) -> Iterator[Spot]:
        """The strongest first. `last_lines` are those of the last call that the check made before it failed."""
        if mending := self._edits[Effect.MENDS_A_PART]:
            edit = min(mending, key=lambda edit: (edit.rank, edit.node.lineno))
            sentence = "One small change to this line makes one of the wrong values right, though not all of them."
            yield edit.definition.spot(edit.node, sentence)
        heading = {(edit.definition, edit.node.lineno) for edit in self._edits[Effect.HEADS_THE_RIGHT_WAY]}
        scaling = [part for part in causes if (part.definition, part.node.lineno) in heading]
        for parts, sentence in (
            (scaling, "The error is in proportion to a term that is worked out on this line"),
            (causes, "The wrong value is worked out on this line"),
        ):
            work: Counter[tuple[Definition, int]] = Counter()
            for part in parts:
                work[part.definition, part.node.lineno] += part.work
            if 0 < len(work := +work) <= _MOST_LINES and len({definition for definition, _ in work}) == 1:
                definition, line = max(work, key=lambda at: ((at[0].filename, at[1]) in last_lines, work[at], at[1]))
                others = " and ".join(f"line {other}" for other in sorted(n for _, n in work) if other != line)
                doubt = f", together with {others}. The fault may be on any of them" if others else ""
                yield Spot(definition.filename, line, f"{sentence}{doubt}.")
