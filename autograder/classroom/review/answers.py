"""One hand-marked question across the class: who wrote the same, what is marked, and who is marking what."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.classroom.review.context import scrambled
from autograder.classroom.settle import Ledger
from autograder.classroom.store.database import transaction
from autograder.classroom.store.marks import Mark, Marker

_HOLD_SECONDS = 180  # an open page renews its hold more often than this


class Progress(NamedTuple):
    students: int
    marked: int
    flagged: int


class _Snapshot(NamedTuple):
    """Kept between requests, which then read only what has changed. Threads share it, so it is never modified."""

    version: int  # of the store
    action: int  # the last one that it has
    digests: dict[int, str]  # by student
    groups: dict[str, list[int]]  # by digest
    marks: dict[int, Mark]
    flagged: set[int]


_snapshots: dict[tuple[Path, str], _Snapshot] = {}


def _snapshot(ledger: Ledger, question: str) -> _Snapshot:
    store, out_of = ledger.store, ledger.outline.questions[question].hand_marked
    version, action, known = store.version, ledger.marks.last_action(), _snapshots.get((store.folder, question))
    changed: Mapping[int, Mark | None]
    if known and known.version == version:
        changed = ledger.marks.marks_since(known.action, question)
    else:
        query = "SELECT number, digest FROM students JOIN answers USING (submission) WHERE place >= 0 AND question = ?"
        digests = dict(sorted(store.database.execute(query, [question]), key=lambda row: scrambled(row[0])))
        groups: dict[str, list[int]] = {}
        for number, digest in digests.items():
            groups.setdefault(digest, []).append(number)
        known, changed = _Snapshot(version, 0, digests, groups, {}, set()), ledger.marks.of_question(Mark, question)
    marks, flagged = dict(known.marks), known.flagged - changed.keys()
    for number, mark in changed.items():
        marks.pop(number, None)
        if mark and number in known.digests:
            marks[number] = mark
            if (mark.answer, mark.out_of) != (known.digests[number], out_of):
                flagged.add(number)
    _snapshots[store.folder, question] = snapshot = known._replace(action=action, marks=marks, flagged=flagged)
    return snapshot


class AnswerPile:
    """Students go by their numbers, in an order that says nothing about their names."""

    def __init__(self, ledger: Ledger, question: str) -> None:
        self.question, self.outline = question, ledger.outline.questions[question]
        self.rubric, self._database = ledger.rubrics[question], ledger.store.database
        now = _snapshot(ledger, question)
        self.digests, self.groups, self.marks = now.digests, now.groups, now.marks
        self.flagged = now.flagged  # marked for another answer, or out of other points
        items = set(self.rubric)
        self.marked = {
            n for n, mark in self.marks.items() if mark.points is not None or not items.isdisjoint(mark.items)
        }
        self.done = self.marked - self.flagged
        self.progress = Progress(len(self.digests), len(self.marked), len(self.flagged))

    def score(self, number: int) -> float | None:
        return self.marks[number].score(self.rubric) if number in self.marks else None

    def sharing_mark(self, number: int) -> list[int]:
        """The student, and those with the same answer whom nobody has marked differently."""
        own = self.marks.get(number)
        return [other for other in self.groups[self.digests[number]] if self.marks.get(other) in (own, None)]

    def neighbour(self, number: int, step: int) -> int:
        order = list(self.digests)
        return order[(order.index(number) + step) % len(order)]

    def next_for(self, marker: Marker, after: int | None) -> int | None:
        """The next answer that needs a marker and that no other has open. It is then held for this one."""
        order = list(self.digests)
        start = order.index(after) + 1 if after is not None and after in self.digests else 0
        with transaction(self._database):
            taken = self.held_by_others(marker)
            for number in order[start:] + order[:start]:
                if number not in self.done and self.digests[number] not in taken:
                    self.hold(marker, number)
                    return number
            self.release(marker)
        return None

    def held_by_others(self, marker: Marker) -> dict[str, str]:
        """Their names, by the answer's digest."""
        query = "SELECT digest, who FROM holds WHERE question = ? AND marker != ? AND until > ?"
        return dict(self._database.execute(query, [self.question, marker.id, time.time()]))

    def hold(self, marker: Marker, number: int) -> str | None:
        """Returns the name of the marker who holds the answer, if that is another."""
        digest = self.digests[number]
        with transaction(self._database):
            self.release(marker)
            if not (holder := self.held_by_others(marker).get(digest)):
                row = [self.question, digest, *marker, time.time() + _HOLD_SECONDS]
                self._database.execute("REPLACE INTO holds VALUES (?, ?, ?, ?, ?)", row)
        return holder

    def release(self, marker: Marker) -> None:
        self._database.execute("DELETE FROM holds WHERE question = ? AND marker = ?", [self.question, marker.id])
