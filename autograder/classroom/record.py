"""A student's stored results. Every later release must read these, so fields are only ever added, with defaults."""

import hashlib
import re

from msgspec import Struct

from autograder.classroom.exports.hand_in import HandIn, Person
from autograder.runtime.model.result import CheckResult


class CheckScore(Struct, frozen=True):
    question: str
    title: str
    score: float
    max_score: float
    status: str
    mistake: str = ""
    hint: str = ""  # of the mistake

    @classmethod
    def of(cls, entry: CheckResult) -> "CheckScore":
        check, mistake, hint = entry.check, entry.mistake or "", entry.hint if entry.mistake else ""
        return cls(check.question, check.title, entry.score, check.points, entry.status.value, mistake, hint)


class Move(Struct, frozen=True):
    """How a student's score differs from the one that the run before gave."""

    previous_total: float
    changed: list[str]  # questions, "late penalty" or "overrides.csv"

    def __str__(self) -> str:
        changed = f" What moved: {', '.join(self.changed)}." if self.changed else ""
        return f"The total was {self.previous_total:g} before this run.{changed}"


class Record(Struct, frozen=True, kw_only=True):
    format: int = 1
    student: str
    id: str = ""
    email: str = ""
    total: float | None = None  # None if we failed to grade it, or while it waits for a mark
    questions: dict[str, float | None] = {}  # with marks and adjustments. None while it waits for a mark
    late_penalty: float = 0
    hand_marked: float = 0
    comment: str = ""
    checks: list[CheckScore] = []
    leaderboard: dict[str, float | str] = {}
    concerns: list[str] = []  # why a person should look
    moved_from: float | None = None  # Gradescope's score, if the checks now give another
    so_far: float | None = None  # the total without the marks that it waits for. None only if it is not graded
    waiting: list[str] = []  # those questions
    marks: dict[str, float | None] = {}  # the part of each hand-marked question that a person gave
    adjustments: dict[str, float] = {}  # by question, as made in `review`
    move: Move | None = None

    @property
    def notes(self) -> list[str]:
        moved = [] if self.moved_from is None else [f"Gradescope gave {self.moved_from:g}."]
        waiting = [f"Waits for a mark: {', '.join(self.waiting)}."] if self.waiting else []
        return self.concerns + moved + ([str(self.move)] if self.move else []) + waiting


def file_stem(entry: HandIn, person: Person) -> str:
    """Readable, the same with or without a roster, and different for namesakes even where file names ignore case."""
    person = entry.identity(person).exported_as or person
    digest = hashlib.sha256(ascii((entry.key, *person)).encode()).hexdigest()
    return "-".join([*re.findall(r"\w+", person.name[:40]), digest[:10]])
