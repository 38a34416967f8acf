"""A student's final points: their result, what markers decided, the late penalty and overrides.csv."""

import re
from dataclasses import dataclass

from msgspec.structs import replace

from autograder.classroom.moves import move_of
from autograder.classroom.overrides import doubts_about_points
from autograder.classroom.record import CheckScore, Record
from autograder.classroom.store.graded import Store
from autograder.classroom.store.marks import Marks, RubricItem, StudentMarks
from autograder.classroom.store.model import Outline, Student
from autograder.runtime.model.result import Result, total
from autograder.runtime.model.status import Status
from autograder.runtime.text import listing, points, printable

_TROUBLES = {
    Status.TIMEOUT: "timed out",
    Status.CRASH: "crashed",
    Status.MEMORY: "ran out of memory",
    Status.ERROR: "had a fault of ours",
}
# The loader's words for code that never ran. Such a slip can cost much, and a person may want to forgive it.
_SLIPS = (re.compile(r"\b(Syntax|Indentation|Tab)Error\b"), re.compile(r"is not allowed in this assignment"))


@dataclass(frozen=True)
class Standing:
    student: Student
    result: Result | None  # None if not graded
    marks: StudentMarks
    record: Record


class Ledger:
    """Settles students against the outline and the rubrics as they were when it was made."""

    def __init__(self, store: Store) -> None:
        self.store, self.marks, self.outline = store, Marks(store.database), store.outline()
        self.rubrics = {question: self.marks.rubric(question) for question in self.outline.hand_marked}

    def standing(self, student: Student) -> Standing:
        result, marks = self.store.result(student.submission), self.marks.of_student(student.number)
        if result is None:
            record = Record(student=student.name, id=student.id, email=student.email, concerns=student.concerns)
        else:
            answers = self.store.answer_digests(student.submission) if marks.marks else {}
            doubts = _doubts_about_marks(self.outline, result, marks, answers)
            record = _record(self.outline, student, result, marks, self.rubrics, doubts)
        return Standing(student, result, marks, replace(record, move=move_of(student, record)))


def _record(
    outline: Outline,
    student: Student,
    result: Result,
    marks: StudentMarks,
    rubrics: dict[str, dict[str, RubricItem]],
    doubts: list[str],
) -> Record:
    by_hand = {name: marks.marks[name].score(rubrics[name]) if name in marks.marks else None for name in rubrics}
    if student.is_absent:
        by_hand = {name: score or 0 for name, score in by_hand.items()}
    waiting = [name for name, score in by_hand.items() if score is None]
    changes = {name: change.points for name, change in marks.changes.items() if name in outline.questions}
    scores = {
        name: total([result.question_score(name)[0], by_hand.get(name) or 0, changes.get(name, 0)])
        for name in outline.questions
    }
    for name, question in outline.questions.items():
        if (by_hand.get(name) or changes.get(name)) and not 0 <= scores[name] <= question.points:
            doubts = [*doubts, f"Marking gives {name} {points(scores[name])} of {points(question.points)} points."]
    # A deduction takes no more than there is, so that the lines of a page and the columns of a row add up.
    earned = total(scores.values())
    late = max(total(penalty.points for penalty in student.late), 0.0 - max(earned, 0.0))
    override = max(student.override_points, 0.0 - total([earned, late]))
    so_far = total([earned, late, override])
    doubts = doubts + doubts_about_points(student.override_points, so_far, outline.maximum)
    concerns = [] if student.is_from_0_2 else [printable(concern, 600) for concern in _concerns(result)]
    return Record(
        student=student.name,
        id=student.id,
        email=student.email,
        total=None if waiting else so_far,
        so_far=so_far,
        waiting=waiting,
        questions={name: None if name in waiting else score for name, score in scores.items()},
        late_penalty=late,
        hand_marked=override,
        comment=student.override_comment,
        marks=by_hand,
        adjustments=changes,
        checks=[CheckScore.of(check) for check in result.checks],
        leaderboard={place.name: place.value for place in result.leaderboard},
        concerns=list(dict.fromkeys([*student.concerns, *concerns, *doubts])),
        moved_from=student.platform_score,
    )


def _doubts_about_marks(outline: Outline, result: Result, marks: StudentMarks, answers: dict[str, str]) -> list[str]:
    """A regrade never changes what a marker decided, but it may change what they decided it on."""
    doubts = []
    for name, mark in marks.marks.items():
        if name not in outline.hand_marked:
            doubts.append(f"A mark for {name} is kept but not counted, as that is no longer marked by hand.")
        elif mark.answer != answers.get(name):
            doubts.append(f"The answer to {name} has changed since it was marked. The mark stands.")
        elif mark.out_of != outline.questions[name].hand_marked:
            doubts.append(f"{name} was marked out of {points(mark.out_of)}, which has changed. The mark stands.")
    for name, change in marks.changes.items():
        if name not in outline.questions:
            doubts.append(f"An adjustment to {name} is kept but not counted, as there is no such question now.")
        elif change.checks_gave != result.question_score(name)[0]:
            was = points(change.checks_gave)
            doubts.append(f"The checks gave {was} for {name} when it was adjusted. The adjustment stands.")
    return doubts


def _concerns(result: Result) -> list[str]:
    if result.problem:
        return [result.problem]
    found = list(result.concerns)
    if result.blocked:
        found.append(f"Blocked: {listing(result.blocked)}.")
    said = [*(entry.message for entry in result.checks if not entry.passed), *result.notes]
    for slip in _SLIPS:
        found += list(filter(slip.search, said))[:1]
    for status, what in _TROUBLES.items():
        troubled = [entry.check for entry in result.checks if entry.status is status]
        if questions := list(dict.fromkeys(check.question for check in troubled if check.worth)):
            found.append(f"Checks of {listing(questions)} {what}.")
        found += [f'"{check.title}" {what}, which costs no points.' for check in troubled if not check.worth]
    if not found and result.checks and not any(entry.passed or entry.score for entry in result.checks):
        found.append(f"No check passed. {result.checks[0].message}")
    return found
