"""The files that platforms import grades from. A student is in one only under an id that is surely theirs there."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime, timezone
from typing import NamedTuple

from autograder.classroom.exports.hand_in import BLACKBOARD, BRIGHTSPACE, BRIGHTSPACE_USERNAME, CANVAS, MOODLE
from autograder.classroom.spreadsheet import Row, Verbatim, for_platform
from autograder.runtime.text import points

MOODLE_WORKSHEET, MOODLE_COMMENTS, MOODLE_GRADEBOOK = "moodle.csv", "moodle-comments.csv", "moodle-gradebook.csv"


class Column(NamedTuple):
    title: str
    available: float


class Grades(NamedTuple):
    """A student whose grades are final."""

    name: str
    email: str
    accounts: dict[str, str]
    scores: list[float | None]  # by column. None where they are excused
    comment: str = ""


def files_for(accounts: Iterable[dict[str, str]], platform: str) -> list[str]:
    """The names of the import files that suit a class with these accounts, whose work came from `platform`."""
    kinds = {kind for own in accounts for kind in own} | ({platform} & {CANVAS, BLACKBOARD, MOODLE})
    return list(dict.fromkeys(name for kind, name in _FILES.items() if kind in kinds))


def render(name: str, columns: list[Column], students: list[Grades]) -> bytes:
    return for_platform(_ROWS[name](columns, students))


def _canvas(columns: list[Column], students: list[Grades]) -> Iterable[Row]:
    yield "Student", "ID", "SIS User ID", "SIS Login ID", "Section", *(column.title for column in columns)
    yield "Points Possible", "", "", "", "", *(column.available for column in columns)
    for student in (student for student in students if CANVAS in student.accounts):
        scores = ["EX" if score is None else score for score in student.scores]
        yield student.name, student.accounts[CANVAS], "", "", "", *scores


def _blackboard(columns: list[Column], students: list[Grades]) -> Iterable[Row]:
    yield "Username", *(f"{title} [Total Pts: {points(available)}]" for title, available in columns)
    for student in (student for student in students if BLACKBOARD in student.accounts):
        yield student.accounts[BLACKBOARD], *student.scores


def _brightspace(columns: list[Column], students: list[Grades]) -> Iterable[Row]:
    headings = [f"{title} Points Grade <Numeric MaxPoints:{points(available)}>" for title, available in columns]
    has_ids = any(BRIGHTSPACE in student.accounts for student in students)
    heading, kind = ("OrgDefinedId", BRIGHTSPACE) if has_ids else ("Username", BRIGHTSPACE_USERNAME)
    yield heading, *headings, "End-of-Line Indicator"
    for student in (student for student in students if kind in student.accounts):
        yield f"#{student.accounts[kind]}", *student.scores, "#"


def _moodle_worksheet(columns: list[Column], students: list[Grades]) -> Iterable[Row]:
    students = [student for student in students if MOODLE in student.accounts]
    # An empty comment erases the one on Moodle, so the column is there only if it is full.
    has_comments = bool(students) and all(student.comment for student in students)
    # Moodle skips a grade that was changed there after this time.
    now = datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M %z")
    yield "Identifier", "Grade", "Last modified (grade)", *["Feedback comments"] * has_comments
    for student in students:
        grade = min(student.scores[0] or 0, columns[0].available)  # it skips one above the maximum, too
        yield f"Participant {student.accounts[MOODLE]}", grade, now, *[_comment(student.comment)] * has_comments


def _moodle_comments(columns: list[Column], students: list[Grades]) -> Iterable[Row]:
    return _moodle_worksheet(columns, [student for student in students if student.comment])


def _moodle_gradebook(columns: list[Column], students: list[Grades]) -> Iterable[Row]:
    """A participant's number holds for one assignment only."""
    yield "Email address", *(f"{title} (out of {points(available)})" for title, available in columns)
    for student in (student for student in students if student.email):
        capped = [score and min(score, column.available) for score, column in zip(student.scores, columns)]
        yield student.email, *capped


def _comment(text: str) -> str:
    """Students would see the apostrophe that guards a formula, and "-2 for style" can run nothing."""
    return Verbatim(text) if re.match(r"[+-][\d.,]*:? +\w(?!\w*\()[^|]*$", text) else text


_FILES = {
    CANVAS: "canvas.csv",
    MOODLE: MOODLE_WORKSHEET,
    BLACKBOARD: "blackboard.csv",
    BRIGHTSPACE: "brightspace.csv",
    BRIGHTSPACE_USERNAME: "brightspace.csv",
}
_ROWS: dict[str, Callable[[list[Column], list[Grades]], Iterable[Row]]] = {
    "canvas.csv": _canvas,
    "blackboard.csv": _blackboard,
    "brightspace.csv": _brightspace,
    MOODLE_WORKSHEET: _moodle_worksheet,
    MOODLE_COMMENTS: _moodle_comments,
    MOODLE_GRADEBOOK: _moodle_gradebook,
}
