"""The functions in which two works match, to show side by side."""

from collections import defaultdict

import numpy as np
from msgspec import Struct

from autograder.classroom.similarity.matching import Index
from autograder.classroom.similarity.work import ComparedWork
from autograder.runtime.text import printable

_LEAST_WEIGHT = 1.0
_MARKED_WEIGHT = 0.3  # a line that matches only in common features is shown, but not marked
_CONTEXT = 2  # lines around those that match
_MAX_LINES = 60
_MAX_WIDTH = 300

Block = tuple[int, int, int]  # a cell, and the first and last lines of a function in it


class Line(Struct, frozen=True, array_like=True):
    number: int
    text: str
    matches: bool


class Excerpt(Struct, frozen=True):
    file: str
    lines: list[Line]  # with gaps, as where a docstring was


class Passage(Struct, frozen=True):
    weight: float
    share: float  # of the weight of the student's function
    student: Excerpt
    other: Excerpt


def passages(student: ComparedWork, other: ComparedWork, index: Index) -> list[Passage]:
    """The weightiest first. Each function is shown once, beside the one that it has most in common with."""
    shared, mine, theirs = np.intersect1d(student.profile.features, other.profile.features, True, return_indices=True)
    places = zip(student.profile.places[mine].tolist(), other.profile.places[theirs].tolist())
    weights: dict[tuple[Block, Block], float] = defaultdict(float)
    marks: dict[tuple[Block, Block], tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for (here, there), weight in zip(places, index.weights(shared).tolist()):
        blocks = tuple(here[:3]), tuple(there[:3])
        weights[blocks] += weight
        if weight >= _MARKED_WEIGHT:
            for lines, (*_, first, last) in zip(marks[blocks], (here, there)):
                lines.update(range(first, last + 1))

    own_weights = index.weights(student.profile.features)
    found, shown = [], set()
    for (left, right), weight in sorted(weights.items(), key=lambda item: (-item[1], item[0])):
        if weight >= _LEAST_WEIGHT and (left, right) in marks and left not in shown:
            shown.add(left)
            whole = float(own_weights[(student.profile.places[:, :3] == left).all(axis=1)].sum())
            excerpts = _excerpt(student, left, marks[left, right][0]), _excerpt(other, right, marks[left, right][1])
            found.append(Passage(round(weight, 2), round(weight / whole, 2), *excerpts))
    return found


def _excerpt(work: ComparedWork, block: Block, marked: set[int]) -> Excerpt:
    cell, first, last = work.profile.cells[block[0]], block[1], block[2]
    texts = cell.text.split("\n")
    code = work.profile.places[(work.profile.places[:, :3] == block).all(axis=1), 3]
    start = int(code.min())  # after the docstring
    near = {number + step for number in marked for step in range(-_CONTEXT, _CONTEXT + 1)}
    numbers = sorted({first} | {number for number in near if start <= number <= last})[:_MAX_LINES]
    lines = [Line(n, printable(texts[n - 1], _MAX_WIDTH), n in marked) for n in numbers if n <= len(texts)]
    return Excerpt(printable(cell.filename, _MAX_WIDTH), lines)
