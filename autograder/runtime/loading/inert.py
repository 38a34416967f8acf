"""Takes the place of libraries that only show things: progress bars, rich output, debuggers and checkers."""

from collections.abc import Iterator
from typing import Any

INERT_LIBRARIES = {"IPython", "ipywidgets", "tqdm", "pdb", "ipdb", "autograder", "otter"}


class Inert:
    """Accepts any call, and has every attribute."""

    __all__ = ["tqdm", "trange", "display", "clear_output", "check"]

    def __init__(self, name: str = "") -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert(name)

    def __call__(self, *values: Any, **options: Any) -> Any:
        if self._name in ("trange", "tnrange"):
            return _ProgressBar(range(*values))
        return _ProgressBar(*values, **options) if self._name.startswith("tqdm") else Inert()

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *_: Any) -> None:
        pass


class _ProgressBar(Inert):
    """Passes its items through, and counts."""

    def __init__(self, iterable: Any = (), *_: Any, total: Any = None, initial: int = 0, **__: Any) -> None:
        super().__init__()
        self._items, self.total, self.n = iterable, total, initial

    def update(self, n: int = 1) -> None:
        self.n += n

    def __len__(self) -> int:
        return int(self.total or len(self._items))

    def __iter__(self) -> Iterator[Any]:
        for item in self._items:
            yield item
            self.update()
