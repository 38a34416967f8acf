"""One body of code to compare: a student's, the reference's, or one from an earlier term."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from autograder.classroom.similarity.features import features_of
from autograder.classroom.similarity.matching import Features
from autograder.runtime.model.source import Cell


class Origin(str, Enum):
    CLASS = "class"
    REFERENCE = "reference"
    EARLIER = "earlier"


@dataclass(frozen=True)
class Profile:
    """The features of some code, and where in it each is."""

    features: Features
    places: NDArray[np.int32]  # a row for each feature, with the fields of a `Place`

    @classmethod
    def of(cls, cells: list[Cell], fixed_names: Collection[str], given: Collection[int] = ()) -> "Profile":
        """`given` are the features of what everybody was handed."""
        found = features_of([cell.text for cell in cells], fixed_names)
        own = sorted(feature for feature in found if feature not in given)
        return cls(np.array(own, np.int64), np.array([found[feature] for feature in own], np.int32).reshape(-1, 5))


@dataclass(frozen=True)
class Work:
    origin: Origin
    key: str  # for a student of this class, their submission's
    name: str
    cells: list[Cell]
    profile: Profile
    wrong_answers: dict[str, str] = field(default_factory=dict)  # each, to the question that it was given for
    authors: frozenset[str] = frozenset()  # teams and emails. Works that share one are not a pair
