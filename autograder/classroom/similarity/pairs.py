"""Decides which pairs are worth a person's look."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from msgspec import Struct

from autograder.classroom.similarity.matching import Index, Match
from autograder.classroom.similarity.passages import Passage, passages
from autograder.classroom.similarity.work import ComparedWork, Origin

PAIRS_WITH_PASSAGES = 200
_PASSAGES = 8  # of one pair
_EVERY_PAIR_UP_TO = 5  # identical works. Of more, each is paired with the first
_LONG_PASSAGE_WEIGHT, _LONG_PASSAGE_SHARE = 45, 0.85  # about ten lines that hardly anybody else has, taken whole
_RARE_ANSWER_HOLDERS = 3
_BELIEVABLE_COINCIDENCES = 3


class Pair(Struct, frozen=True):
    student: str  # the key of their submission
    other: str  # likewise, if `origin` is the class
    other_name: str
    origin: Origin
    source: str  # where the other is from
    overlap: float  # the share of their rare features that they have in common
    same_wrong_answers: list[str]  # questions
    passages: list[Passage]


class _Suspect(NamedTuple):
    student: ComparedWork
    other: ComparedWork
    overlap: float
    strength: float
    same_wrong_answers: list[str]


def similar_pairs(works: list[ComparedWork]) -> list[Pair]:
    """The closest first."""
    works = sorted(works, key=lambda work: (work.name, work.key))  # they are graded in any order
    by_features: dict[bytes, list[ComparedWork]] = defaultdict(list)
    for work in works:
        if len(work.profile.features):
            by_features[work.profile.features.tobytes()].append(work)
    twins = list(by_features.values())
    if not twins:
        return []
    index = Index([group[0].profile.features for group in twins], list(map(len, twins)))

    # A student is paired with the reference once, by whichever version of it is closest.
    best: dict[tuple[str, Origin, str], _Suspect] = {}
    for suspect in sorted(_suspects(twins, index), key=lambda suspect: -suspect.strength):
        version = "" if suspect.other.origin is Origin.REFERENCE else suspect.other.key
        best.setdefault((suspect.student.key, suspect.other.origin, version), suspect)
    pairs = []
    for rank, (student, other, overlap, _, wrong) in enumerate(best.values()):
        shown = passages(student, other, index)[:_PASSAGES] if rank < PAIRS_WITH_PASSAGES else []
        overlap = round(min(overlap, 1), 2)
        pairs.append(Pair(student.key, other.key, other.name, other.origin, other.source, overlap, wrong, shown))
    return pairs


def _threshold(different_works: int) -> float:
    """Higher in a small class, which says little of what is rare, and in a large one, which has more coincidences."""
    return max(0.47, 0.4 + 0.05 * abs(math.log(different_works / 75)))


def _suspects(twins: list[list[ComparedWork]], index: Index) -> Iterator[_Suspect]:
    threshold = _threshold(len(twins))
    wrong = _same_rare_wrong_answers(twins)
    # Where many pairs share a rare wrong answer, some mistakes are just easy to make, and code must match as well.
    bonus = threshold * max(0.2, min(1, _BELIEVABLE_COINCIDENCES / max(len(wrong), 1)))
    references = {number for number, group in enumerate(twins) if any(w.origin is Origin.REFERENCE for w in group)}
    also = [set(references) for _ in twins]
    for first, second in wrong:
        also[first].add(second)
    for match in index.matches(also):
        questions = wrong.get((match.first, match.second), [])
        strength = (max(match.excess, 0) if match.is_substantial else 0) + (bonus if questions else 0)
        if strength >= threshold or _share_a_long_passage(match, twins, index):
            for student, other in _works_of(match, twins):
                yield _Suspect(student, other, match.overlap, strength, questions)


def _same_rare_wrong_answers(twins: list[list[ComparedWork]]) -> dict[tuple[int, int], list[str]]:
    """The questions, by pair of places in `twins`."""
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number, group in enumerate(twins):
        for work in group:
            for answer in work.wrong_answers.items():
                holders[answer].append(number)
    students = sum(work.origin is Origin.CLASS for group in twins for work in group)
    most = min(_RARE_ANSWER_HOLDERS, max(2, students // 10), students // 2)
    found: dict[tuple[int, int], list[str]] = defaultdict(list)
    for (_, question), numbers in holders.items():
        if len(numbers) <= most:
            for pair in combinations(numbers, 2):
                if question not in found[pair]:
                    found[pair].append(question)
    return found


def _share_a_long_passage(match: Match, twins: list[list[ComparedWork]], index: Index) -> bool:
    if match.first == match.second or match.weight < _LONG_PASSAGE_WEIGHT or match.excess < 0.1:
        return False
    found = passages(twins[match.first][0], twins[match.second][0], index)
    return any(each.weight >= _LONG_PASSAGE_WEIGHT and each.share >= _LONG_PASSAGE_SHARE for each in found)


def _works_of(match: Match, twins: list[list[ComparedWork]]) -> Iterator[tuple[ComparedWork, ComparedWork]]:
    """The pairs that a match stands for, each with a student of this class first."""
    firsts, seconds = twins[match.first], twins[match.second]
    for students, others in ((firsts, seconds), (seconds, firsts)):
        spokesmen = []
        for origin in Origin:
            alike = [work for work in others if work.origin is origin]
            spokesmen += alike if len(alike) <= _EVERY_PAIR_UP_TO else alike[:1]
        for student in (work for work in students if work.origin is Origin.CLASS):
            for other in spokesmen:
                if other is not student and student.teams.isdisjoint(other.teams):
                    is_swapped = other.origin is Origin.CLASS and (other.name, other.key) < (student.name, student.key)
                    yield (other, student) if is_swapped else (student, other)
