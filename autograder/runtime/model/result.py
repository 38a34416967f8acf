"""The one result that every report reads."""

import math
from collections.abc import Iterable

from msgspec import Struct

from autograder.runtime.model.bundle import Check
from autograder.runtime.model.source import Location, TraceLine
from autograder.runtime.model.status import Status


def total(scores: Iterable[float]) -> float:
    return round(math.fsum(scores), 6)


class Margin(Struct, frozen=True):
    """A statistic, and the bound that it had to stay on the right side of."""

    name: str
    value: float
    bound: float
    at_least: bool


class FaultyLine(Struct, frozen=True):
    """Where a failure comes from, in the student's own code."""

    location: Location
    code: str
    sentence: str = ""  # what is wrong there, and never how to mend it


class CaseResult(Struct, frozen=True):
    """One case of a parametrized check."""

    label: str
    status: Status
    message: str = ""

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED


class CheckResult(Struct, frozen=True):
    check: Check
    score: float
    status: Status
    subject: str = ""  # the definition that it went wrong in
    message: str = ""
    hint: str = ""
    mistake: str | None = None
    frames: list[TraceLine] = []  # innermost last
    where: FaultyLine | None = None
    printed: str = ""
    figures: list[bytes] = []  # PNG
    carried: list[str] = []  # earlier questions whose correct definitions it was graded with
    margins: list[Margin] = []
    waits_for: list[str] = []  # earlier questions that failed, and may be why it did
    cases: list[CaseResult] = []  # if it has several

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED


class LeaderboardEntry(Struct, frozen=True):
    name: str
    value: float | str
    order: str


class Adjustment(Struct, frozen=True):
    """Points added or taken away outside the checks, such as a late penalty."""

    title: str
    points: float
    explanation: str = ""


class HandMarked(Struct, frozen=True):
    """Points that a person gives. They are no part of a `Result`'s score, nor of its `max_score`."""

    question: str
    title: str
    points: float


class Result(Struct, frozen=True):
    title: str
    questions: dict[str, str]  # id -> title, of those that have checks
    checks: list[CheckResult]
    notes: list[str] = []  # what was skipped or assumed
    problem: str = ""  # why nothing could be graded
    ungraded_points: float = 0  # of hidden checks, in a handout
    leaderboard: list[LeaderboardEntry] = []
    adjustments: list[Adjustment] = []
    graded_files: list[str] = []  # by their names in the submission, the main one first
    concerns: list[str] = []  # for staff only: why a person should look
    blocked: list[str] = []  # for staff only, since hidden checks contribute to it
    hand_marked: list[HandMarked] = []
    unwritten: list[str] = []  # definitions that are still the handout's stubs, as diagnosis found

    @property
    def score(self) -> float:
        earned = [*(entry.score for entry in self.checks), *(change.points for change in self.adjustments)]
        return max(0.0, total(earned))

    @property
    def max_score(self) -> float:
        return total(entry.check.points for entry in self.checks)

    @property
    def full_marks(self) -> float:
        """All that the assignment is worth, with what a person marks."""
        return total([self.max_score, *(part.points for part in self.hand_marked)])

    @property
    def passed(self) -> bool:
        """Whether nothing is left to do, apart from any bonus."""
        return all(entry.passed or entry.check.bonus for entry in self.checks)

    def question_score(self, question: str) -> tuple[float, float]:
        """The points earned and the points possible."""
        entries = [entry for entry in self.checks if entry.check.question == question]
        return total(entry.score for entry in entries), total(entry.check.points for entry in entries)
