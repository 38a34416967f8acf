"""Applies the course's rules and overrides.csv to a hand-in, which gives what is stored for each of its students."""

from datetime import datetime

from msgspec.structs import replace

from autograder.classroom.exports.hand_in import HandIn, Person
from autograder.classroom.overrides import Override
from autograder.classroom.record import file_stem
from autograder.classroom.store.model import Student
from autograder.runtime.grading.lateness import days_late, late_penalty
from autograder.runtime.model.config import Rules
from autograder.runtime.model.result import Result
from autograder.runtime.text import printable


def students_of(
    hand_in: HandIn, result: Result | None, rules: Rules, overrides: dict[Person, Override]
) -> list[Student]:
    """`result` is None if it was not graded."""
    own = [overrides.get(person, Override()) for person in hand_in.people]
    due = hand_in.due or rules.due
    # One member's extension covers the whole team.
    dates = [o.extension if isinstance(o.extension, datetime) else due and due + o.extension for o in own]
    extended = max(filter(None, dates), default=None)
    late, platform_score, comparable = [], None, None
    if result:
        late = late_penalty(rules, result.full_marks, hand_in.submitted, extended)
        unextended = replace(result, adjustments=late_penalty(rules, result.full_marks, hand_in.submitted, due)).score
        if hand_in.platform_score is not None and abs(unextended - hand_in.platform_score) > 1e-4:
            platform_score, comparable = hand_in.platform_score, unextended
    return [
        Student(
            stem=file_stem(hand_in, person),
            name=printable(person.name),
            id=printable(person.id),
            email=printable(person.email),
            submission=submission_key(hand_in),
            late=late,
            override_points=override.points,
            override_comment=override.comment,
            concerns=[printable(concern, 600) for concern in hand_in.concerns],
            platform_score=platform_score,
            comparable_score=comparable,
            accounts={kind: printable(id) for kind, id in hand_in.identity(person).accounts.items()},
            is_on_roster=hand_in.identity(person).is_on_roster,
            is_absent=hand_in.is_absent,
            days_late=days_late(rules, hand_in.submitted, extended),
        )
        for person, override in zip(hand_in.people, own)
    ]


def submission_key(hand_in: HandIn) -> str:
    """A file's name may hold bytes that are not text, which the store cannot take."""
    return hand_in.key.encode(errors="backslashreplace").decode()
