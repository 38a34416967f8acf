"""One assignment's grades.csv, and its files for platforms to import."""

from collections.abc import Iterator

from autograder.classroom import import_files
from autograder.classroom.exports.hand_in import MOODLE
from autograder.classroom.import_files import MOODLE_COMMENTS, MOODLE_WORKSHEET, Column, Grades
from autograder.classroom.record import Record
from autograder.classroom.spreadsheet import Row, for_people
from autograder.classroom.store.model import Outline, Student
from autograder.runtime.text import points

BEFORE_QUESTIONS = ("student", "id", "email")
AFTER_QUESTIONS = ("late penalty", "hand-marked points", "total", "notes", "points available")


def grades(records: list[Record], outline: Outline) -> bytes:
    def rows() -> Iterator[Row]:
        yield *BEFORE_QUESTIONS, *outline.questions, *AFTER_QUESTIONS
        for r in records:
            scores = [*map(r.questions.get, outline.questions), r.late_penalty, r.hand_marked, r.total]
            shown = [None] * len(scores) if r.so_far is None else scores
            yield r.student, r.id, r.email, *shown, " ".join(r.notes), outline.maximum

    return for_people(rows())


def import_names(accounts: list[dict[str, str]], platform: str, has_comments: bool) -> list[str]:
    names = import_files.files_for(accounts, platform)
    return [*names, MOODLE_COMMENTS] if has_comments and MOODLE_WORKSHEET in names else names


def for_import(students: list[Student], records: list[Record], outline: Outline) -> dict[str, bytes]:
    """By the file's name."""
    final = [
        Grades(student.name, student.email, student.accounts, [record.total], record.comment)
        for student, record in zip(students, records)
        if record.total is not None
    ]
    columns = [Column(outline.title, outline.maximum)]
    return {name: import_files.render(name, columns, final) for name in outline.import_files}


def import_remarks(students: list[Student], records: list[Record], outline: Outline) -> Iterator[str]:
    """What staff must know before they import."""
    if MOODLE_WORKSHEET not in outline.import_files:
        return
    if left_out := sum(MOODLE not in student.accounts for student in students):
        yield (
            f"Left out of moodle.csv, as teams or with no participant's number: {left_out}. "
            "Give this assignment's grading worksheet as --roster."
        )
    elif not outline.has_roster:
        yield "moodle.csv is for individual work. If teams handed in, give the grading worksheet as --roster first."
    if over := sum((record.total or 0) > outline.maximum for record in records):
        yield f"Totals that moodle.csv cuts to {points(outline.maximum)}, as Moodle skips any above that: {over}."
