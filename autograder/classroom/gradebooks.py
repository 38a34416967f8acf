"""grades.csv, and the files that Canvas and Moodle import."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from autograder.classroom.record import Record
from autograder.runtime.text import points, printable

BEFORE_QUESTIONS = ("student", "id", "email")
AFTER_QUESTIONS = ("late penalty", "hand-marked points", "total", "notes")
IMPORT_FILES = {"Canvas": "canvas.csv", "Moodle": "moodle.csv"}

Row = Iterable[str | float | None]


def grades(records: Iterable[Record], questions: list[str]) -> bytes:
    def rows() -> Iterator[Row]:
        yield *BEFORE_QUESTIONS, *questions, *AFTER_QUESTIONS
        for r in records:
            scores = [*map(r.questions.get, questions), r.late_penalty, r.hand_marked, r.total]
            yield r.student, r.id, r.email, *(None if r.so_far is None else s for s in scores), " ".join(r.notes)

    return _csv(rows()).encode("utf-8-sig")  # Excel takes a file without the mark for its local code page


def for_import(platform: str, records: Iterable[Record], title: str, maximum: float) -> bytes:
    known = (record for record in records if record.id and record.total is not None)
    rows: list[Row]
    if platform == "Canvas":
        rows = [("Student", "ID", "SIS User ID", "SIS Login ID", "Section", title)]
        rows += [("Points Possible", "", "", "", "", maximum), *((r.student, r.id, "", "", "", r.total) for r in known)]
    else:
        rows = [("Identifier", "Grade", "Last modified (grade)", "Feedback comments")]
        rows += [(f"Participant {record.id}", record.total, "-", record.comment) for record in known]
    return _csv(rows).encode()


def _csv(rows: Iterable[Row]) -> str:
    csv.writer(text := io.StringIO()).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return ("'" if re.match(r"\s*[=+@-].|\t", value, re.S) else "") + printable(value)  # or it runs as a formula
    return "" if value is None else points(value)
