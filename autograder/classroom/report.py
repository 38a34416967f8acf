"""report.html: how the class did, and what to reteach."""

from collections import Counter
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader
from msgspec.structs import replace

from autograder.classroom.record import Record
from autograder.classroom.settle import Standing
from autograder.classroom.store.model import Outline
from autograder.runtime.reports.pages import templates

_BINS = 10


class Report:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._students: dict[str, Record] = {}
        self._earned: Counter[tuple[str, str]] = Counter()  # by question and title
        self._failed: dict[tuple[str, str], int] = Counter()
        self._mistakes: dict[tuple[str, str, str], list[str]] = {}

    def add(self, standing: Standing) -> None:
        """Its checks are tallied and let go, so a large class stays small."""
        stem, record = standing.student.stem, standing.record
        self._students[stem] = replace(record, checks=[])
        for check in record.checks:
            self._earned[check.question, check.title] += check.score  # type: ignore[assignment]
        for key in {(check.question, check.title) for check in record.checks if check.status != "passed"}:
            self._failed[key] += 1
        for mistake in {(check.question, check.mistake, check.hint) for check in record.checks if check.mistake}:
            self._mistakes.setdefault(mistake, []).append(stem)

    def records(self) -> list[Record]:
        return list(self._students.values())

    def page(self) -> str:
        outline, students = self._outline, self._students
        worth: dict[str, dict[str, float]] = {name: {} for name in outline.questions}
        for ours in outline.checks:
            worth[ours.question][ours.title] = worth[ours.question].get(ours.title, 0) + ours.points
        totals = sorted(record.so_far for record in students.values() if record.so_far is not None)
        bins = Counter(min(int(round(score * _BINS / (outline.maximum or 1), 6)), _BINS - 1) for score in totals)
        boards = dict(ours.leaderboard for ours in outline.checks if ours.leaderboard)
        shared = templates()
        assert shared.loader
        loader = ChoiceLoader([FileSystemLoader(Path(__file__).with_name("templates")), shared.loader])
        page = shared.overlay(loader=loader).get_template("report.html")
        return page.render(
            config=outline,
            students=students,
            maximum=outline.maximum,
            totals=totals,
            bins=[bins[number] for number in range(_BINS)],
            worth=worth,
            public={(ours.question, ours.title) for ours in outline.checks if ours.is_public},
            earned=self._earned,
            failed=self._failed,
            mistakes=sorted(self._mistakes.items(), key=lambda item: (-len(item[1]), item[0])),
            leaders={name: _leaders(students, name, order) for name, order in boards.items()},
        )


def _leaders(students: dict[str, Record], board: str, order: str) -> list[tuple[int, str, float | str]]:
    """Rank, stem and value. Equal values share a rank, and numbers come before text."""
    values = [(stem, record.leaderboard[board]) for stem, record in students.items() if board in record.leaderboard]
    values.sort(key=lambda pair: (isinstance(pair[1], str) == (order == "asc"), pair[1]), reverse=order != "asc")
    ranks: dict[float | str, int] = {}
    return [(ranks.setdefault(value, rank), stem, value) for rank, (stem, value) in enumerate(values, 1)]
