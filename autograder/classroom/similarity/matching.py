"""Scores pairs of feature sets by how much of what is rare in each is also in the other.

Only a feature that few have is followed from one holder to the others, so the time grows in step with the class.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Features = NDArray[np.int64]  # sorted, each once
Weights = NDArray[np.float64]

# A feature weighs 1 if only two have it, and less the more do. A line of code has about ten.
_COMMON_SHARE = 0.7  # of the class, at which a feature weighs nothing
_SMALLEST_CLASS = 8  # in a smaller one, a feature that all have may still be rare
_UNSHARED_WEIGHT = 0.4  # what a disguise adds is mostly unique, and must not outweigh what it leaves
_LONG = 200  # features. Shorter work may be identical by chance, but longer work is not
# The least weight in common that shows anything. A few lines do not, even if they are all there is.
_LEAST_IN_SHORT_WORK, _LEAST_IN_LONG_WORK = 40, 15
_MOST_HOLDERS_FOLLOWED = 40
_NEIGHBOURS = 6


class Match(NamedTuple):
    first: int
    second: int  # the same as `first`, for the copies of one set
    overlap: float  # the share of the weight that they have in common
    excess: float  # how far that is above what each has with others, from 0 up to 1
    weight: float  # of what they have in common
    is_substantial: bool


class Index:
    """Who has each feature. Identical sets are given once, with the number of their `copies`."""

    def __init__(self, sets: list[Features], copies: list[int]) -> None:
        sizes = np.array([len(features) for features in sets])
        owners = np.repeat(np.arange(len(sets)), sizes)
        self._copies = copies
        self._features, numbers, self._holder_counts = np.unique(
            np.concatenate(sets), return_inverse=True, return_counts=True
        )
        self._numbers = np.split(numbers, np.cumsum(sizes)[:-1])  # of each set's features, in `_features`
        self._holders = owners[np.argsort(numbers, kind="stable")]  # feature after feature
        self._first_holder = np.cumsum(self._holder_counts) - self._holder_counts

        # However many hand in one long file, that must not make it common.
        voices = np.where(sizes < _LONG, copies, np.minimum(copies, 2))
        others = np.bincount(numbers, voices[owners]) - 1
        common = _COMMON_SHARE * max(voices.sum(), _SMALLEST_CLASS)
        rarity = np.log(common / np.maximum(others, 1)) / np.log(common)
        self._weights: Weights = np.where(others, np.maximum(rarity, 0), _UNSHARED_WEIGHT)
        self._totals = np.bincount(owners, self._weights[numbers], len(sets))
        self._scratch = np.zeros(len(self._features))

    def weights(self, features: Features) -> Weights:
        return self._weights[np.searchsorted(self._features, features)]

    def matches(self, also: list[set[int]]) -> list[Match]:
        """Each set with its nearest, with those that `also` names for it, and with itself if it has copies."""
        shared = [self._shared(which, self._nearest(which) | extra) for which, extra in enumerate(also)]
        overlaps = [
            {other: self._overlap(which, other, weight) for other, weight in weights.items()}
            for which, weights in enumerate(shared)
        ]
        usual = _usual_overlaps(overlaps)
        found = {}
        for which, weights in enumerate(shared):
            if self._copies[which] > 1:
                weights[which], overlaps[which][which] = float(self._totals[which]), 1.0
            for other, weight in weights.items():
                overlap, baseline = overlaps[which][other], (usual[which] + usual[other]) / 2
                excess = (overlap - baseline) / max(1 - baseline, 1e-6)
                pair = min(which, other), max(which, other)
                is_long = min(len(self._numbers[which]), len(self._numbers[other])) >= _LONG
                least = _LEAST_IN_LONG_WORK if is_long else _LEAST_IN_SHORT_WORK
                found[pair] = Match(*pair, overlap, excess, weight, weight >= least)
        return list(found.values())

    def _nearest(self, which: int) -> set[int]:
        numbers = self._numbers[which]
        rare = numbers[self._holder_counts[numbers] <= _MOST_HOLDERS_FOLLOWED]
        counts = self._holder_counts[rare]
        places = np.repeat(self._first_holder[rare] - (np.cumsum(counts) - counts), counts) + np.arange(counts.sum())
        others, inverse = np.unique(self._holders[places], return_inverse=True)
        weights = np.bincount(inverse, np.repeat(self._weights[rare], counts))
        closeness = weights / np.sqrt(self._totals[others] + 1)
        return set(others[np.argsort(-closeness, kind="stable")[: 2 * _NEIGHBOURS]].tolist())

    def _shared(self, which: int, others: set[int]) -> dict[int, float]:
        numbers = self._numbers[which]
        self._scratch[numbers] = self._weights[numbers]
        shared = {other: float(self._scratch[self._numbers[other]].sum()) for other in sorted(others - {which})}
        self._scratch[numbers] = 0
        return shared

    def _overlap(self, first: int, second: int, shared: float) -> float:
        """Mostly out of the smaller of the two, so that padding a copy hides little."""
        smaller, larger = sorted((float(self._totals[first]), float(self._totals[second])))
        return float(shared / (smaller**0.75 * larger**0.25)) if shared else 0.0


def _usual_overlaps(overlaps: list[dict[int, float]]) -> list[float]:
    """What each has with its close neighbours, the closest aside. Plain work is close to much other plain work."""
    usual = [sum(sorted(row.values(), reverse=True)[1:_NEIGHBOURS]) / (_NEIGHBOURS - 1) for row in overlaps]
    # Without a ceiling, a ring of copies would excuse each other.
    ceiling = float(np.quantile(usual, 0.85))
    return [min(overlap, ceiling) for overlap in usual]
