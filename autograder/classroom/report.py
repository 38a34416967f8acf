"""report.html: how the class did, and what to reteach."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader
from msgspec.structs import replace

from autograder.classroom.record import Record
from autograder.runtime.model.bundle import Bundle
from autograder.runtime.model.result import total
from autograder.runtime.reports.pages import templates

_BINS = 10


def report_page(bundle: Bundle, records: Iterable[tuple[str, Record]]) -> str:
    """`records` come with their files' stems. Their checks are tallied and let go, so a large class stays small."""
    students: dict[str, Record] = {}
    earned: Counter[tuple[str, str]] = Counter()  # by question and title
    failed: dict[tuple[str, str], int] = Counter()
    mistakes: dict[tuple[str, str, str], list[str]] = {}
    for stem, record in records:
        students[stem] = replace(record, checks=[])
        for check in record.checks:
            earned[check.question, check.title] += check.score  # type: ignore[assignment]
        for key in {(check.question, check.title) for check in record.checks if check.status != "passed"}:
            failed[key] += 1
        for mistake in {(check.question, check.mistake, check.hint) for check in record.checks if check.mistake}:
            mistakes.setdefault(mistake, []).append(stem)
    worth: dict[str, dict[str, float]] = {}
    for ours in bundle.checks:
        titles = worth.setdefault(ours.question, {})
        titles[ours.title] = titles.get(ours.title, 0) + ours.points
    maximum = total(ours.points for ours in bundle.checks)
    totals = sorted(record.total for record in students.values() if record.total is not None)
    bins = Counter(min(int(round(score * _BINS / (maximum or 1), 6)), _BINS - 1) for score in totals)
    boards = dict(ours.leaderboard for ours in bundle.checks if ours.leaderboard)
    shared = templates()
    assert shared.loader
    loader = ChoiceLoader([FileSystemLoader(Path(__file__).with_name("templates")), shared.loader])
    page = shared.overlay(loader=loader).get_template("report.html")
    return page.render(
        config=bundle.config,
        students=students,
        maximum=maximum,
        totals=totals,
        bins=[bins[number] for number in range(_BINS)],
        worth=worth,
        public={(ours.question, ours.title) for ours in bundle.checks if ours.is_public},
        earned=earned,
        failed=failed,
        mistakes=sorted(mistakes.items(), key=lambda item: (-len(item[1]), item[0])),
        leaders={name: _leaders(students, name, order) for name, order in boards.items()},
    )


def _leaders(students: dict[str, Record], board: str, order: str) -> list[tuple[int, str, float | str]]:
    """Rank, stem and value. Equal values share a rank, and numbers come before text."""
    values = [(stem, record.leaderboard[board]) for stem, record in students.items() if board in record.leaderboard]
    values.sort(key=lambda pair: (isinstance(pair[1], str) == (order == "asc"), pair[1]), reverse=order != "asc")
    ranks: dict[float | str, int] = {}
    return [(ranks.setdefault(value, rank), stem, value) for rank, (stem, value) in enumerate(values, 1)]
