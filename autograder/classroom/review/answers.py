"""One hand-marked question across the class: who wrote the same, what is marked, and who is marking what."""

import time
from collections import defaultdict
from functools import cached_property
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


class AnswerPile:
    """Students go by their numbers, in an order that says nothing about their names."""

    def __init__(self, ledger: Ledger, question: str) -> None:
        self.question, self.outline = question, ledger.outline.questions[question]
        self.rubric, self._database = ledger.rubrics[question], ledger.store.database
        rows = self._database.execute(
            "SELECT number, digest FROM students JOIN answers USING (submission) WHERE place >= 0 AND question = ?",
            [question],
        )
        self.digests: dict[int, str] = dict(sorted(rows, key=lambda row: scrambled(row[0])))
        marks = ledger.marks.of_question(Mark, question)
        self.marks = {number: mark for number, mark in marks.items() if number in self.digests}

    def score(self, number: int) -> float | None:
        return self.marks[number].score(self.rubric) if number in self.marks else None

    def is_marked(self, number: int) -> bool:
        mark = self.marks.get(number)
        return mark is not None and (mark.points is not None or not self.rubric.keys().isdisjoint(mark.items))

    def is_flagged(self, number: int) -> bool:
        """Whether the mark was made for another answer, or out of other points."""
        mark = self.marks.get(number)
        return mark is not None and (mark.answer, mark.out_of) != (self.digests[number], self.outline.hand_marked)

    @cached_property
    def progress(self) -> Progress:
        marked, flagged = (sum(map(test, self.marks)) for test in (self.is_marked, self.is_flagged))
        return Progress(len(self.digests), marked, flagged)

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        """The students who gave each answer, by its digest."""
        groups = defaultdict(list)
        for number, digest in self.digests.items():
            groups[digest].append(number)
        return groups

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
                if (not self.is_marked(number) or self.is_flagged(number)) and self.digests[number] not in taken:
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
