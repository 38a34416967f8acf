"""The `rng` fixture's generator. numpy keeps only `RandomState`'s draws the same across versions, so it uses those."""

import hashlib
from typing import Any, NoReturn

import numpy as np

from autograder.runtime.checks.failure import Unsupported


def seed_from(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256("\0".join(parts).encode(errors="replace")).digest()[:16], "little")


class StableGenerator(np.random.Generator):
    def __init__(self, seed: int) -> None:
        super().__init__(np.random.PCG64(seed))
        self._draws = np.random.RandomState(self.bit_generator)

    def independent(self) -> np.random.Generator:
        """A generator from which this one's past and future draws cannot be worked out."""
        return np.random.default_rng(seed_from(self._draws.bytes(16).hex()))

    def random(self, size: Any = None) -> Any:  # type: ignore[override]
        return self._draws.random_sample(size)

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = np.int64, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        return self._draws.randint(low, np.add(high, endpoint), size, dtype)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None, axis: int = 0) -> Any:  # type: ignore[override]
        if np.ndim(a) == 0:
            return self._draws.choice(a, size, replace, p)
        return np.take(a, self._draws.choice(np.shape(a)[axis], size, replace, p), axis)

    def permutation(self, x: Any, axis: int = 0) -> Any:
        return self._draws.permutation(x) if np.ndim(x) == 0 else np.take(x, self.permutation(np.shape(x)[axis]), axis)

    def permuted(self, x: Any, *, axis: int | None = None) -> Any:  # type: ignore[override]
        if axis is None:
            return self.permutation(np.ravel(x)).reshape(np.shape(x))
        return np.apply_along_axis(self.permutation, axis, x)

    def spawn(self, n_children: int) -> list[Any]:
        return [StableGenerator(seed_from(self._draws.bytes(16).hex())) for _ in range(n_children)]


def _forward(name: str) -> Any:
    def draw(self: StableGenerator, *args: Any, **kwargs: Any) -> Any:
        return getattr(self._draws, name)(*args, **kwargs)

    def refuse(*_: object, **__: object) -> NoReturn:
        raise Unsupported(f"rng.{name} may draw differently on another numpy; use another method")

    return draw if hasattr(np.random.RandomState, name) else refuse


for _name in dir(np.random.Generator):
    if not _name.startswith("_") and _name != "bit_generator" and _name not in vars(StableGenerator):
        setattr(StableGenerator, _name, _forward(_name))
