"""For platforms whose download holds every attempt: the latest counts."""

from datetime import datetime
from typing import NamedTuple

from autograder.classroom.exports.hand_in import HandIn
from autograder.runtime.submission.archive import Member
from autograder.runtime.text import listing


class Attempt(NamedTuple):
    time: datetime
    members: list[Member]


def count_latest(hand_in: HandIn, attempts: list[Attempt]) -> HandIn:
    *earlier, latest = sorted(attempts, key=lambda attempt: attempt.time)
    hand_in.submitted, hand_in.members = latest
    if not any(map(_may_hold_code, latest.members)):
        dropped = {member.name for attempt in earlier for member in attempt.members if _may_hold_code(member)}
        if dropped:
            hand_in.concerns.append(
                f"The latest attempt counts, but only an earlier one has {listing(sorted(dropped))}."
            )
    return hand_in


def _may_hold_code(member: Member) -> bool:
    return member.name.lower().endswith((".py", ".ipynb", ".zip", ".gz", ".tar"))
