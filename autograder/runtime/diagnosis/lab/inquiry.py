"""The lab's work on one failing case: its clues, and the search for edits that mend it."""

import ast
import bisect
import contextlib
import math
import re
from collections import Counter, deque
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from autograder.runtime.diagnosis.lab.bench import Bench
from autograder.runtime.diagnosis.lab.clues import Clues, computes
from autograder.runtime.diagnosis.lab.definitions import Definition
from autograder.runtime.diagnosis.lab.edit import REWRITE, SLIP, TERM, Context, Edit
from autograder.runtime.diagnosis.lab.edits import edits_of
from autograder.runtime.diagnosis.lab.influence import Influence
from autograder.runtime.diagnosis.lab.narrowing import smallest_failure
from autograder.runtime.diagnosis.lab.near_misses import NearMisses
from autograder.runtime.diagnosis.lab.replay import Effect, Exchange, Screen, play
from autograder.runtime.diagnosis.lab.tracer import OutOfSteps
from autograder.runtime.diagnosis.lab.watch import Line, Watch
from autograder.runtime.diagnosis.orders import Examine, Search, Spot, is_among
from autograder.runtime.loading.printing import Printed
from autograder.runtime.loading.statements import code_objects
from autograder.runtime.protocol.calls import read_reply

_LEAST_LINES = 1000  # that an edit may run; otherwise a few times what the failing run took
_EDIT_STEPS = 4  # to think of one
_TOO_TELLING = (ast.Name, ast.Constant, ast.keyword, ast.Slice, ast.UnaryOp, ast.comprehension)  # to be quoted
_UNKNOWN_DELAY = 2  # in ranks, for an edit that a replay cannot judge
_CLEARED_DELAY = 3  # in ranks, for an edit of what the wrong value does not single out


@dataclass
class Trial:
    """What is noted of one run of one case."""

    watch: Watch | None = None
    exchanges: list[Exchange] = field(default_factory=list)
    visited: set[Line] = field(default_factory=set)
    traceback: list[Line] = field(default_factory=list)  # of the last exception or stop, innermost first
    finished: bool = True


@dataclass
class _Group:
    """Edits that are tried together."""

    definitions: list[Definition]
    ranks: range
    handicap: int  # added to each rank


class Inquiry:
    def __init__(self, bench: Bench, trial: Trial, failure: Examine, ran: list[Definition], own: list[Definition]):
        assert trial.watch
        self._bench, self._trial, self._watch, self._own = bench, trial, trial.watch, own
        self._screen = Screen(trial.exchanges, failure)
        lines = sum(exchange.lines for exchange in trial.exchanges) if trial.finished else 0
        bench.largest_array = max((math.prod(sample.shape) for sample in trial.watch.samples.values()), default=0)
        self._most_lines = max(_LEAST_LINES, 4 * lines)
        has_memory = bool(trial.watch.state_writes) and trial.finished and self._depends_on_earlier_calls()
        doubted = {line for each in ran if not is_among(each.name, failure.trusted) for line in each.lines}
        suspected = next((each for each in reversed(self._screen.exchanges) if each.visited & doubted), None)
        self._last_lines = suspected.visited if suspected else set()
        if trial.finished and not has_memory:
            self._screen.shorten(self._reproduces, suspected)
        is_pinned = self._screen.knows_answer or failure.raised
        relevant = self._screen.exchanges if is_pinned else trial.exchanges
        self._visited = {line for exchange in relevant for line in exchange.visited}
        earlier_rounds = trial.exchanges[: trial.exchanges.index(next((e for e in relevant if e.lines), relevant[0]))]
        failure.passing.update(*(exchange.visited for exchange in earlier_rounds))
        ran = [definition for definition in ran if not definition.lines.isdisjoint(self._visited) and definition.tree]
        trusted = [definition for definition in ran if is_among(definition.name, failure.trusted)]
        self._suspects = suspects = [definition for definition in ran if definition not in trusted]
        unproven = [definition for definition in suspects if definition.lines.isdisjoint(failure.passing)] or suspects
        # The more a definition is known to do right, the later it is searched. Only a repair blames a trusted one.
        self._groups = [
            _Group(unproven, range(SLIP, TERM), 0),
            _Group([each for each in suspects if each not in unproven], range(SLIP, TERM), 1),
            _Group(unproven, range(TERM, REWRITE + 1), 1),
            _Group([each for each in suspects if each not in unproven], range(TERM, REWRITE), 3),
            _Group(trusted, range(SLIP, TERM), 6),
        ]
        # A helper that serves other cases well is no cause. What the check itself calls always may be.
        called = {call.code.co_name for call in trial.watch.calls}
        shared = {name for each in trusted for code in code_objects(each.code) for name in code.co_names}
        own_helpers = [each for each in unproven if each.name not in shared]
        self._blamable = [each for each in suspects if each in own_helpers or each.code.co_name in called]
        self._influence = Influence(self._screen.last_round, failure)
        self._can_probe = trial.finished and not failure.raised and failure.changed_argument is None
        self._is_misshapen = failure.is_about_shapes and not self._screen.knows_answer
        self._near_misses = NearMisses()
        self._put_off: set[int] = set()  # ids of edits that were screened, and wait for a trial
        self._handicaps: dict[int, int] = {}  # by the edit's id
        self._edits: dict[Definition, list[Edit]] = {}
        self._queue: deque[tuple[tuple[int, ...], Edit]] = deque()  # each with its turn
        clues = Clues(failure, trial.watch, suspects, self._visited, trial.traceback, not trial.finished, has_memory)
        self.clues = clues.all()

    def _replies(self, exchanges: list[Exchange], keep_state: bool = False) -> list[bytes]:
        self._bench.install({})
        self._bench.start(self._most_lines, is_edited=False, keep_state=keep_state)
        return [bytes(reply) for reply in play(exchanges, self._bench.serve)]

    def _depends_on_earlier_calls(self) -> bool:
        *earlier, last = exchanges = self._trial.exchanges
        if self._replies(exchanges) != self._replies(exchanges, keep_state=True):
            return True
        alone = self._replies([*(exchange for exchange in earlier if not exchange.lines), last])[-1]
        return alone != last.reply and not read_reply(alone).raised

    def _reproduces(self, exchanges: list[Exchange]) -> bool:
        self._bench.install({})
        self._bench.start(self._most_lines, is_edited=False)
        return all(reply == each.reply for each, reply in zip(exchanges, play(exchanges, self._bench.serve)))

    def next_edit(self, limits: Search) -> tuple[Edit, CodeType] | None:
        """The next edit that gets through the screen."""
        if limits.came_close:
            self._screen.came_close()
        if self._can_probe:
            self._probe(limits.until_step)
        while self._bench.steps < limits.until_step:
            start = self._groups[0].ranks[0] + self._groups[0].handicap if self._groups else None
            if start is not None and start <= limits.worst_rank and (not self._queue or start <= self._queue[0][0][0]):
                self._enqueue(self._groups.pop(0))
            elif not self._queue:
                return None
            else:
                (turn, *rest), edit = self._queue.popleft()
                code = self._bench.compile(edit) if self.rank_of(edit) <= limits.worst_rank else None
                if code and id(edit) in self._put_off:
                    return edit, code
                effect = self._effect(edit, code) if code else Effect.NONE
                if code and effect is Effect.MAY_PASS:
                    return edit, code
                if effect is Effect.UNKNOWN:  # a trial is dear, so the edits that a replay can judge go first
                    self._put_off.add(id(edit))
                    bisect.insort(self._queue, ((turn + _UNKNOWN_DELAY, *rest), edit), key=lambda item: item[0])
        return None

    def rank_of(self, edit: Edit) -> int:
        return edit.rank + self._handicaps[id(edit)]

    def _probe(self, until_step: int) -> None:
        self._can_probe = False

        def replay(edit: Edit) -> list[bytes] | None:
            if self._bench.steps > until_step or not (code := self._bench.compile(edit)):
                return None
            self._bench.install({edit.definition: code})
            self._bench.start(self._most_lines, is_edited=True)
            with self._bench.tracer.safety_net():
                return [bytes(reply) for reply in play(self._screen.last_round, self._bench.serve)]

        for definition in self._suspects:
            self._influence.probe(self._context(definition), replay)

    def _context(self, definition: Definition) -> Context:
        return Context(definition, self._watch, self._visited, self._own, self._is_misshapen)

    def _enqueue(self, group: _Group) -> None:
        for definition in (each for each in group.definitions if each not in self._edits):
            self._edits[definition] = list(edits_of(self._context(definition)))
            self._bench.steps += _EDIT_STEPS * len(self._edits[definition])
        edits = [edit for each in group.definitions for edit in self._edits[each] if edit.rank in group.ranks]
        self._handicaps.update(dict.fromkeys(map(id, edits), group.handicap))
        cleared = self._influence.cleared(self._suspects)
        tried_on: Counter[tuple[int, Line]] = Counter()
        for edit in edits:
            # A slip may be the very reason why the wrong value does not depend on a line.
            delay = 0 if edit.node not in cleared else 1 if edit.rank == SLIP else _CLEARED_DELAY
            rank = self.rank_of(edit) + delay - (edit.adds_statement or _uses_leftover(edit))
            share = rank, (edit.definition.filename, edit.node.lineno)
            tried_on[share] += 1
            # Whole statements have far fewer edits than expressions do, so the budget always reaches those. Then the
            # lines take turns, so that a long one does not use up the budget before a later one is tried.
            self._queue.append(((rank, isinstance(edit.node, ast.expr), tried_on[share]), edit))
        self._queue = deque(sorted(self._queue, key=lambda item: item[0]))

    def _effect(self, edit: Edit, code: CodeType) -> Effect:
        self._bench.install({edit.definition: code})
        self._bench.start(self._most_lines, is_edited=True)
        with self._bench.tracer.safety_net():
            effect = self._screen.effect(self._bench.serve, edit.node.lineno)
        if edit.definition in self._suspects:
            self._near_misses.note(edit, effect)
        return effect

    def best_clue(self, may_infer: bool) -> Spot | None:
        """Once the search has found no repair: what the run showed, or else what the edits did."""
        observed = [clue for clue in self.clues if clue.is_observation]
        by_values = self._near_misses.spots(self._influence.causes(self._blamable), self._last_lines)
        inferred = [*by_values, *self._last_line()] if may_infer else []
        return next(iter([*observed, *self.clues, *inferred]), None)

    def _last_line(self) -> list[Spot]:
        """Where the failing call, as to a closure, ran one line of the one definition under suspicion."""
        if len(self._suspects) != 1:
            return []
        [suspect], lines = self._suspects, self._last_lines
        statements = (node for node in suspect.walk() if isinstance(node, ast.stmt) and computes(node))
        ran = [node for node in statements if (suspect.filename, node.lineno) in lines]
        return [suspect.spot(node, "The wrong value comes out of this line.") for node in ran if len(ran) == 1]

    def spot_of(self, edit: Edit) -> Spot:
        """The edit's line, with what the run showed there. It never says what the edit was."""
        definition, node = edit.definition, edit.node
        statement = definition.statement_of(node)
        observed = [clue for clue in self.clues if clue.is_observation and definition.holds(clue.filename, clue.line)]
        # What was seen counts for more than a large edit elsewhere, which may only make up for it.
        for clue in [clue for clue in observed if clue.line == node.lineno] or observed * (edit.rank >= TERM):
            return clue
        if len({getattr(part, "lineno", 0) for part in edit.changes if isinstance(part, ast.expr)}) > 1:
            return definition.spot(node, "One small change, which starts on this line, makes the check pass.")
        if edit.adds_statement:
            return definition.spot(
                node, "A step is missing next to this line: one more statement makes the check pass."
            )
        while isinstance(node, _TOO_TELLING) or definition.places[node][1] == "slice":
            node = definition.parent(node)  # or the sentence would be as good as the repair
        if node is statement or node is getattr(statement, "value", None) or node.lineno != edit.node.lineno:
            return definition.spot(edit.node, "One small change to this line makes the check pass.")
        sample = self._watch.samples.get(node)
        shape = f", which has shape {sample.shape} here," if sample and sample.kind == "array" else ""
        return definition.spot(node, f"One small change to {definition.quote(node)}{shape} makes the check pass.")

    def narrowed(self, edit: Edit, code: CodeType) -> str:
        """What the smallest failing case is, if that says something."""
        count = self._screen.exchanges[-1].calls
        if not count:
            return ""
        call = self._watch.calls[count - 1]
        called = next((each for each in self._own if each.name == call.code.co_name), None)

        def attempt(arguments: dict[str, Any], is_repaired: bool) -> Any:
            assert called
            self._bench.install({edit.definition: code} if is_repaired else {})
            self._bench.start(self._most_lines, is_edited=True)
            try:
                with self._bench.running(), contextlib.redirect_stdout(Printed()):
                    return called.function(**arguments)
            except (Exception, OutOfSteps) as error:
                return error

        return smallest_failure(call, attempt) if called else ""


def _uses_leftover(edit: Edit) -> bool:
    """A variable that is never read was most likely meant to be."""
    unread = edit.definition.unread_names
    texts = (text for text in edit.changes.values() if unread and isinstance(text, str))
    return isinstance(edit.node, ast.expr) and any(unread.intersection(re.findall(r"\w+", text)) for text in texts)
