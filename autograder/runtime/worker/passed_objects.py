"""The objects that a check passes in, such as models and optimizers. The grader is trusted, so they come pickled."""

import io
import pickle
from collections.abc import Iterator
from typing import Any

from autograder.runtime.protocol.codecs import summary


class _Unpickler(pickle.Unpickler):
    parts: list[Any]

    def persistent_load(self, index: Any) -> Any:
        return self.parts[index]


class PassedObjects:
    """Those of one message. They share a memo, so that an optimizer's model is the one that is passed beside it."""

    def __init__(self) -> None:
        self.watched: list[Any] = []  # whose attributes are written back, in the same order as in the grader
        self._before: list[dict[str, Any]] = []
        self._alive: list[Any] = []
        self._unpickler: _Unpickler | None = None

    def load(self, parts: list[Any], data: bytes) -> Any:
        """`data` is two pickles: the object, and the list of what to watch in it."""
        if not self._unpickler:
            self._file = io.BytesIO()
            self._unpickler = _Unpickler(self._file)
        self._unpickler.parts = parts
        self._file.__init__(data)  # type: ignore[misc]
        value, watched = self._unpickler.load(), self._unpickler.load()
        self.watched += watched
        self._before += map(self._summaries, watched)
        return value

    def index_of(self, value: Any) -> int | None:
        return next((index for index, watched in enumerate(self.watched) if watched is value), None)

    def changes(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """The index of each object that has changed, with its attributes that did."""
        for index, (value, before) in enumerate(zip(self.watched, self._before)):
            now = self._summaries(value)
            if changed := [name for name in now if name not in before or now[name] != before[name]]:
                yield index, {name: vars(value)[name] for name in changed}

    def _summaries(self, value: Any) -> dict[str, Any]:
        return {name: summary(attribute, self._alive) for name, attribute in vars(value).items()}
