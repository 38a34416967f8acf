"""The similar pairs as the store keeps them, and as staff read them."""

from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from autograder.classroom.pages import render
from autograder.classroom.similarity.pairs import PAIRS_WITH_PASSAGES, Pair
from autograder.classroom.similarity.work import Origin
from autograder.classroom.spreadsheet import Row, for_people
from autograder.classroom.store.graded import Store
from autograder.classroom.store.model import Student
from autograder.runtime.reports.listings import highlighted
from autograder.runtime.text import listing

FILES = ("similar.csv", "similar.html")
CAUTION = "A match is a reason to look, not proof of copying."
_FACT = "similar pairs"


class Listed(NamedTuple):
    number: int  # from 1, the closest first
    pair: Pair
    students: list[Student]
    others: list[Student]  # none, if the other is not of this class

    @property
    def student_name(self) -> str:
        return listing([student.name for student in self.students])

    @property
    def other_name(self) -> str:
        return self.pair.other_name if self.others else f"{self.pair.other_name} ({self.pair.source})"

    @property
    def reason(self) -> str:
        reasons = [f"{self.pair.overlap:.0%} of their uncommon code matches."] if self.pair.overlap >= 0.05 else []
        if questions := self.pair.same_wrong_answers:
            reasons.append(f"They give the same rare wrong answer in {listing(questions)}.")
        return " ".join(reasons)


def keep_pairs(store: Store, pairs: list[Pair] | None) -> None:
    """None if the class was not compared."""
    store.set_fact(_FACT, b"" if pairs is None else msgspec.msgpack.encode(pairs))
    store.set_fact("similar", len(pairs or ()))  # for pages that only link to them


def listed_pairs(store: Store) -> list[Listed] | None:
    if not (stored := store.fact(_FACT)):
        return None
    authors: dict[str, list[Student]] = {}
    for student in store.students():
        authors.setdefault(student.submission, []).append(student)
    return [
        Listed(number, pair, authors[pair.student], authors[pair.other] if pair.origin is Origin.CLASS else [])
        for number, pair in enumerate(msgspec.msgpack.decode(stored, type=list[Pair]), 1)
    ]


def files(pairs: list[Listed] | None, title: str) -> dict[str, bytes]:
    """Those of `FILES`, by name, if the class was compared."""
    if pairs is None:
        return {}
    page = render(
        "similar.html",
        title=title,
        caution=CAUTION,
        pairs=pairs[:PAIRS_WITH_PASSAGES],
        left_out=len(pairs[PAIRS_WITH_PASSAGES:]),
        passages_page="",
        highlighted=highlighted,
    )
    return {"similar.csv": _csv(pairs), "similar.html": page.encode(errors="replace")}


def _csv(pairs: list[Listed]) -> bytes:
    def rows() -> Iterator[Row]:
        yield "student", "other", "student id", "other id", "other is from", "overlap", "same wrong answer", "notes"
        for listed in pairs:
            pair = listed.pair
            ids = [" ".join(s.id or s.email for s in side).strip() for side in (listed.students, listed.others)]
            facts = pair.source, pair.overlap, " ".join(pair.same_wrong_answers)
            yield listed.student_name, pair.other_name, *ids, *facts, f"{listed.reason} {CAUTION}"

    return for_people(rows())
