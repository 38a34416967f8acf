"""Reads an output folder of 0.2.0, which had no store, into one.

Its results/*.json hold the scores. Titles, messages and figures are only in its pages, and students' files nowhere.
"""

import html
import re
from pathlib import Path

import msgspec

from autograder.classroom.exports.hand_in import CANVAS, MOODLE, STUDENT_ID
from autograder.classroom.record import Record
from autograder.classroom.store.database import transaction
from autograder.classroom.store.graded import Store
from autograder.classroom.store.model import Outline, QuestionOutline, Student, Work
from autograder.runtime.errors import UsageError
from autograder.runtime.model.bundle import Check
from autograder.runtime.model.result import Adjustment, CheckResult, LeaderboardEntry, Result, total
from autograder.runtime.model.status import Status

_PLATFORMS = {"canvas.csv": CANVAS, "moodle.csv": MOODLE}


def migrate(store: Store) -> None:
    """Does nothing unless the store is empty and its folder has results. No file of the folder's is changed."""
    folder = store.folder
    if not store.is_empty or not (records := _records(folder)):
        return
    pages = {stem: _text(folder / f"feedback/{stem}.html") for stem in records}
    outline = _outline(folder, records, pages)
    with transaction(store.database):
        students = []
        for stem, record in sorted(records.items(), key=lambda item: (item[1].student.casefold(), item[0])):
            students.append(student := _student(stem, record, pages[stem], outline.platform))
            if record.total is not None:
                result = _result(outline, record, pages[stem])
                store.put_submission(student.submission, result, Work(old_feedback=_failures(pages[stem])), {})
        store.put_class(outline, students)
        store.set_fact("published", 0)


def _records(folder: Path) -> dict[str, Record]:
    """By stem. The journal tells our files from any others that were put there."""
    records = {}
    for name in re.findall(r"^\w+ (results/.*\.json)$", _text(folder / ".autograder/written"), re.M):
        try:
            records[Path(name).stem] = msgspec.json.decode((folder / name).read_bytes(), type=Record)
        except FileNotFoundError:
            continue
        except msgspec.MsgspecError as error:
            raise UsageError(f"{folder / name} cannot be read ({error}). Restore it, or move it away.") from None
    return records


def _outline(folder: Path, records: dict[str, Record], pages: dict[str, str]) -> Outline:
    name, report = _text(folder / ".autograder/assignment"), _text(folder / "report.html")
    fullest = max(records, key=lambda stem: len(records[stem].checks))
    record, page = records[fullest], pages[fullest]
    hidden = {html.unescape(title) for title in re.findall(r'<tr><td>(.*) <span class="muted">\(hidden\)', page)}
    checks = [_check(score.question, score.title, score.max_score, score.title in hidden) for score in record.checks]
    titles = [html.unescape(title) for title in re.findall(r"<tbody>\n<tr><th>(.*?) <span", page)]
    questions = {
        question: QuestionOutline(title, total(check.points for check in checks if check.question == question))
        for question, title in zip(record.questions, titles if page else record.questions)
    }
    # Which check ranked a leaderboard was not stored, so each gets one of its own that no student's result has.
    for board in dict.fromkeys(board for record in records.values() for board in record.leaderboard):
        ranking = (board, _order_of(board, report))
        checks.append(Check("", checks[-1].question, checks[-1].title, 0, "hidden", [], leaderboard=ranking))
    title = _first(r"<title>(.*): the class</title>", report) or name
    import_files = [file for file in _PLATFORMS if (folder / file).exists()]
    platform = _PLATFORMS[import_files[0]] if import_files else ""
    return Outline(name, title, platform, questions, checks, import_files=import_files)


def _order_of(board: str, report: str) -> str:
    tables = re.findall(r"<h2>Leaderboard: (.*?)</h2>(.*?)</table>", report, re.S)
    table = next((rows for name, rows in tables if html.unescape(name) == board), "")
    values = [float(value) for value in re.findall(r'"number">(-?\d+(?:\.\d+)?(?:e[+-]\d+)?)</td></tr>', table)]
    return "asc" if values and values[0] < values[-1] else "desc"


def _check(question: str, title: str, points: float, is_hidden: bool) -> Check:
    folder, visibility = ("hidden/checks", "hidden") if is_hidden else ("checks", "visible")
    return Check(f"{folder}/test_{question}.py::{title}", question, title, points, visibility, [])


def _result(outline: Outline, record: Record, page: str) -> Result:
    hidden = {check.title for check in outline.checks if check.id.startswith("hidden/")}
    checks = [
        CheckResult(
            _check(score.question, score.title, score.max_score, score.title in hidden),
            score.score,
            Status(score.status),
            hint=score.hint,
            mistake=score.mistake or None,
        )
        for score in record.checks
    ]
    return Result(
        outline.title,
        {name: question.title for name, question in outline.questions.items()},
        checks,
        notes=[html.unescape(note) for note in re.findall(r'<p class="muted">Note: (.*?)</p>', page, re.S)],
        problem=_first(r'<div class="cause"><p>(.*?)</p></div>', page),
        leaderboard=[LeaderboardEntry(board, value, "desc") for board, value in record.leaderboard.items()],
    )


def _student(stem: str, record: Record, page: str, platform: str) -> Student:
    why_late = _first(r'<th>Late penalty <span class="muted">(.*?)</span>', page)
    checked = total(score.score for score in record.checks)
    return Student(
        stem=stem,
        name=record.student,
        id=record.id,
        email=record.email,
        submission=f"0.2.0 {stem}",
        accounts={platform or STUDENT_ID: record.id} if record.id else {},
        late=[Adjustment("Late penalty", record.late_penalty, why_late)] if record.late_penalty or why_late else [],
        override_points=record.hand_marked,
        override_comment=record.comment,
        concerns=record.concerns,
        is_from_0_2=True,
        platform_score=record.moved_from,
        comparable_score=None if record.moved_from is None else total([checked, record.late_penalty]),
    )


def _failures(page: str) -> str:
    """The page's accounts of failures, and the figures from its table of checks."""
    accounts = re.findall(r'<div class="cause">\n(.*?)</div>', page, re.S)
    figures = re.findall(r"<img [^>]*>", page.partition("<table>")[2])
    return "".join([*accounts, *figures])


def _first(pattern: str, page: str) -> str:
    found = re.search(pattern, page, re.S)
    return html.unescape(found[1]) if found else ""


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
