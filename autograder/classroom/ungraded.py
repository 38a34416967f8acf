"""Work that this run could not grade. It never gets a 0, and a grade from an earlier run stands."""

from msgspec.structs import replace

from autograder.classroom.store.graded import Store
from autograder.classroom.store.model import Student
from autograder.runtime.text import printable

_STANDS = "Not graded this time, so the grade of an earlier run stands."


def with_earlier_grades(students: list[Student], reasons: dict[str, str], store: Store) -> list[Student]:
    """`reasons` say, by a submission's key, why it was not graded. The store must still hold the last run's class."""
    if not reasons:
        return students
    for key in reasons:
        if not _has_points(key, store):  # an earlier 0 would read as this work's score
            store.remove_submission(key)
    known = store.recognise(students)
    return [
        _explained(student, known.get(student.stem), reasons[student.submission], store)
        if student.submission in reasons
        else student
        for student in students
    ]


def has_an_earlier_grade(student: Student) -> bool:
    return any(concern.startswith(_STANDS) for concern in student.concerns)


def _explained(student: Student, earlier: Student | None, reason: str, store: Store) -> Student:
    # A student who submits again on Gradescope gets a new key.
    has_new_key = earlier and earlier.submission != student.submission and not student.is_absent
    if earlier and has_new_key and not store.result(student.submission) and _has_points(earlier.submission, store):
        student = replace(student, submission=earlier.submission, late=earlier.late)
    outcome = _STANDS if store.result(student.submission) else "Not graded, which is not a zero."
    return replace(student, concerns=[*student.concerns, printable(f"{outcome} {reason}", 600)])


def _has_points(key: str, store: Store) -> bool:
    result = store.result(key)
    return bool(result and result.score)
