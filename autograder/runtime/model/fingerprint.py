"""A small summary of how a check failed, which is the same for any two ways of writing the same bug."""

from msgspec import Struct


class Fingerprint(Struct, frozen=True, array_like=True):
    outline: str  # structure, shapes, where the NaNs are, or the exception
    measures: list[tuple[float, float, float]] = []  # for each array: its size, and two weighted sums

    @property
    def is_distinctive(self) -> bool:
        """Whether another bug is unlikely to produce it by chance."""
        return any(size for size, _, _ in self.measures)

    def matches(self, other: "Fingerprint") -> bool:
        return self.outline == other.outline and all(
            abs(a - b) <= 1e-6 * mine[0] + 1e-12
            for mine, theirs in zip(self.measures, other.measures)
            for a, b in zip(mine, theirs)
        )
