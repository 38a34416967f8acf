"""report.html: how the class did, and what to reteach."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from autograder.classroom.pages import render
from autograder.classroom.record import Record
from autograder.classroom.settle import Standing
from autograder.classroom.similarity.listing import CAUTION, Listed
from autograder.classroom.store.model import Outline, Student
from autograder.runtime.model.result import CheckResult, Result
from autograder.runtime.model.status import Status
from autograder.runtime.reports.causes import causes, correct
from autograder.runtime.text import listing

_BINS = 10
_HOW = {
    Status.WRONG: "a wrong answer",
    Status.RAISED: "an exception",
    Status.MISSING: "a missing definition",
    Status.TIMEOUT: "a time-out",
    Status.CRASH: "a crash",
    Status.MEMORY: "too much memory",
}


class Mistake(NamedTuple):
    question: str
    description: str
    id: str = ""  # of a known one


class Place(NamedTuple):
    stem: str
    value: float | str | None  # None for a student who is not ranked
    remark: str


@dataclass
class CheckTally:
    """Checks of one question that share a title are one row."""

    possible: float = 0
    is_public: bool = False
    earned: float = 0
    failing: dict[str, None] = field(default_factory=dict)  # stems, in order


class Report:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._records: dict[str, Record] = {}  # by stem
        self._students: dict[str, Student] = {}
        self._mistakes: dict[Mistake, list[str]] = defaultdict(list)
        self._orders = dict(check.leaderboard for check in outline.checks if check.leaderboard)
        self._places: dict[str, list[Place]] = {board: [] for board in self._orders}
        self._checks: dict[str, dict[str, CheckTally]] = {name: {} for name in outline.questions}
        for check in outline.checks:
            tally = self._checks[check.question].setdefault(check.title, CheckTally())
            tally.possible += check.points
            tally.is_public |= check.is_public

    def add(self, standing: Standing) -> None:
        """Its checks are tallied and let go, so a large class stays small."""
        stem, result = standing.student.stem, standing.result
        self._records[stem], self._students[stem] = replace(standing.record, checks=[]), standing.student
        if not result:
            return
        for entry in result.checks:
            if tally := self._checks.get(entry.check.question, {}).get(entry.check.title):
                tally.earned += entry.score
                if not entry.passed:
                    tally.failing[stem] = None
        for mistake in _mistakes(result):
            self._mistakes[mistake].append(stem)
        for board, places in self._places.items():
            value = standing.record.leaderboard.get(board)
            places.append(Place(stem, value, _about_place(result, board, is_ranked=value is not None)))

    def records(self) -> list[Record]:
        return list(self._records.values())

    def page(self, similar_pairs: list[Listed] | None) -> str:
        """`similar_pairs` is None if the class was not compared."""
        maximum = self._outline.maximum
        totals = sorted(record.so_far for record in self._records.values() if record.so_far is not None)
        bins = [0] * _BINS
        for score in totals:
            bins[max(0, min(int(round(score * _BINS / (maximum or 1), 6)), _BINS - 1))] += 1
        return render(
            "report.html",
            outline=self._outline,
            records=self._records,
            students=self._students,
            totals=totals,
            bins=bins,
            checks=self._checks,
            question_scores=self._by_question([record.questions for record in self._records.values()]),
            hand_marks=self._by_question([record.marks for record in self._records.values()]),
            mistakes=sorted(self._mistakes.items(), key=lambda item: (-len(item[1]), item[0])),
            leaders={board: _ranked(self._places[board], order) for board, order in self._orders.items()},
            similar_pairs=similar_pairs,
            caution=CAUTION,
        )

    def _by_question(self, scores: list[dict[str, float | None]]) -> dict[str, list[float]]:
        """The scores that there are so far."""
        return {
            name: [score for own in scores if (score := own.get(name)) is not None] for name in self._outline.questions
        }


def _mistakes(result: Result) -> set[Mistake]:
    """A failure with no name goes by the first check that shows it, and by how it ends."""
    if result.problem:
        return {Mistake("", "Nothing could be graded.")}
    if all(entry.passed for entry in result.checks):
        return set()
    named = {Mistake(entry.check.question, entry.hint, entry.mistake) for entry in result.checks if entry.mistake}
    unnamed = [cause.entries[0] for cause in causes(result) if not cause.entries[0].mistake]
    return named | {Mistake(entry.check.question, _described(entry)) for entry in unnamed}


def _described(entry: CheckResult) -> str:
    if entry.status is Status.UNFINISHED:
        return "Not written yet."
    return f'Fails "{entry.check.title}" with {_HOW.get(entry.status, "no verdict")}.'


def _about_place(result: Result, board: str, is_ranked: bool) -> str:
    """Points may come from a rerun with corrected code, so a student with full marks can rank low, or not at all."""
    entry = next((e for e in result.checks if e.check.leaderboard and e.check.leaderboard[0] == board), None)
    if result.problem or not entry:
        return "" if is_ranked else "Nothing was graded."
    if entry.carried and is_ranked:
        return f"Graded with {correct(entry.carried)}."
    order = list(result.questions)
    earlier = order[: order.index(entry.check.question)]
    failing = [name for name in earlier if any(e.check.question == name and not e.passed for e in result.checks)]
    own = f"The leaderboard runs their own code, which fails {listing(failing)}." if failing else ""
    return own if is_ranked else f"{entry.message or 'The check gave no value.'} {own}".strip()


def _ranked(places: list[Place], order: str) -> list[tuple[int | None, Place]]:
    """Equal values share a rank, and numbers come before text. Those with no value come last."""
    valued = [place for place in places if place.value is not None]
    valued.sort(key=lambda p: (isinstance(p.value, str) == (order == "asc"), p.value), reverse=order != "asc")
    ranks: dict[object, int] = {}
    ranked = [(ranks.setdefault(place.value, rank), place) for rank, place in enumerate(valued, 1)]
    return [*ranked, *((None, place) for place in places if place.value is None)]
