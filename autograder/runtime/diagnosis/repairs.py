"""Searches for the likeliest small edit that mends a failing case, and confirms it on the other public checks."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.runtime.diagnosis.orders import Candidate, is_among
from autograder.runtime.diagnosis.session import Session, Trial
from autograder.runtime.model.bundle import Check

LIGHT_LINES = 6000  # a case that runs more lines than this trains something, and is too dear to repeat often

_ANY_RANK = 99
_MOST_CONFIRMATIONS = 3


@dataclass
class Repair:
    candidate: Candidate
    still_failing: int  # cases of the question
    rivals: list[Candidate]  # as likely and as good, on other lines
    kind: str = ""  # of fault, unless another edit that is as likely suggests another


@dataclass
class Passing:
    """The other questions' checks that pass, which a repair should keep passing."""

    earlier: list[Check]
    later: list[Check]
    own_definitions: list[str]  # what the subject's question defines


def find_repair(
    session: Session, subject: Trial, question: Mapping[str, Trial], passing: Passing, until_step: int
) -> Repair | None:
    """`question` holds the trials of the subject's question."""
    repairs: list[Repair] = []
    worst_rank = _ANY_RANK
    came_close = False
    while candidate := session.search(worst_rank, until_step, came_close):
        came_close = False
        mending = [known.candidate for known in repairs if not known.still_failing]
        if any(_says_as_much(known, candidate) for known in mending):
            continue
        after = _try(session, candidate, subject)
        still_failing = _still_failing(session, candidate, subject, question) if after.outcome.passed else None
        came_close = after.outcome.passed or after.requests != subject.requests
        if still_failing is not None:
            repairs.append(Repair(candidate, still_failing, []))
            # A repair of some of the failures may be an accident, so a little more is tried.
            worst_rank = min(worst_rank, candidate.rank + bool(still_failing))
    # Among equals the earliest line is the cause, and the later ones only make up for it. But a write that was seen is
    # the cause itself, although an earlier copy would hide it.
    is_write = getattr(subject.outcome.error, "changed_argument", None) is not None
    repairs.sort(key=lambda r: (_merit(r), is_write and not r.candidate.spot.is_observation, _line(r.candidate)))
    best = _confirmed(session, repairs[:_MOST_CONFIRMATIONS], passing)
    if best:
        equals = (other.candidate for other in repairs if _merit(other) == _merit(best))
        best.rivals = [other for other in equals if _line(other) != _line(best.candidate)]
        if all(other.candidate.kind == best.candidate.kind for other in repairs if _merit(other) == _merit(best)):
            best.kind = best.candidate.kind
    return best


def _says_as_much(known: Candidate, other: Candidate) -> bool:
    return _line(known) == _line(other) and known.rank <= other.rank and known.kind in ("", other.kind)


def _confirmed(session: Session, repairs: list[Repair], passing: Passing) -> Repair | None:
    # Most often one line of the question's own mends all its cases, which no other question's check could overrule.
    if repairs and _is_settled(repairs[0], passing) and len({_line(repair.candidate) for repair in repairs}) == 1:
        return repairs[0]
    fallback = None
    for repair in repairs:
        if not _breaks_nothing(session, repair.candidate, passing.earlier):
            continue
        if _breaks_nothing(session, repair.candidate, passing.later):
            return repair
        if _is_settled(repair, passing):
            fallback = fallback or repair
    return fallback


def _is_settled(repair: Repair, passing: Passing) -> bool:
    """A question's own checks have the last word on its definitions, since later code can pass by luck."""
    return not repair.still_failing and is_among(repair.candidate.definition, passing.own_definitions)


def _merit(repair: Repair) -> tuple[int, int]:
    return repair.still_failing, repair.candidate.rank


def _line(candidate: Candidate) -> tuple[str, int]:
    return candidate.spot.filename, candidate.spot.line


def _try(session: Session, edit: Candidate, before: Trial) -> Trial:
    lines = 4 * before.usage.lines if before.usage.finished else 0
    return session.trial(before.check, before.case, max(LIGHT_LINES, lines), edit.number)


def _still_failing(session: Session, edit: Candidate, subject: Trial, question: Mapping[str, Trial]) -> int | None:
    """How many of the other cases still fail. None if one fails that did not."""
    still_failing = 0
    for before in question.values():
        if before.case != subject.case and before.usage.finished and edit.definition in before.usage.definitions:
            passed = _try(session, edit, before).outcome.passed
            if before.outcome.passed and not passed:
                return None
            still_failing += not passed
    return still_failing


def _breaks_nothing(session: Session, edit: Candidate, passing: list[Check]) -> bool:
    cases = ((check, case) for check in passing for case in check.cases)
    return not any(session.trial(check, case, LIGHT_LINES, edit.number).failed for check, case in cases)
