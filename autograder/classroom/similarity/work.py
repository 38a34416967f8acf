"""One body of code to compare: a student's, the reference's, or one from an earlier term."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from autograder.classroom.similarity.features import Place
from autograder.classroom.similarity.matching import Features
from autograder.runtime.model.source import Cell


class Origin(str, Enum):
    CLASS = "class"
    REFERENCE = "reference"
    EARLIER = "earlier"


@dataclass(frozen=True)
class Profile:
    """Some code, its features, and where in it each is."""

    cells: list[Cell]
    features: Features
    places: NDArray[np.int32]  # a row for each feature, with the fields of a `Place`

    @classmethod
    def of(cls, cells: list[Cell], places: dict[int, Place]) -> "Profile":
        features = sorted(places)
        rows = np.array([places[feature] for feature in features], np.int32).reshape(-1, len(Place._fields))
        return cls(cells, np.array(features, np.int64), rows)


@dataclass(frozen=True)
class ComparedWork:
    origin: Origin
    key: str  # for a student of this class, their submission's
    name: str
    profile: Profile
    wrong_answers: dict[str, str] = field(default_factory=dict)  # each, to the question that it was given for
    teams: set[str] = field(default_factory=set)  # from the roster. Works of one team are not a pair
    source: str = "this class"
