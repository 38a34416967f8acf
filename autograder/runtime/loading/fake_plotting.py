"""Stands in for the libraries that have no bearing on an answer."""

import dis
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

# Drawing, progress bars and debuggers have no bearing on an answer, so their calls succeed and do nothing.
DECORATIVE = {"matplotlib", "mpl_toolkits", "pylab", "seaborn", "IPython", "tqdm", "pdb", "ipdb"}
_STARRED = "tqdm trange figure subplot subplots plot scatter hist imshow title xlabel ylabel legend grid savefig show"


class Inert:
    """Accepts anything."""

    __all__ = _STARRED.split()

    def __init__(self, name: str = "") -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _subplots if name == "subplots" else Inert(name)

    def __call__(self, *values: Any, **options: Any) -> Any:
        if self._name in ("trange", "tnrange"):
            return _ProgressBar(range(*values))
        return _ProgressBar(*values, **options) if self._name.startswith("tqdm") else Inert()

    def _same(self, *_: Any) -> Any:
        return self

    __getitem__ = __setitem__ = __enter__ = __neg__ = __add__ = __radd__ = __sub__ = __rsub__ = _same
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _same

    def __exit__(self, *_: Any) -> None:
        pass

    def __len__(self) -> int:
        return 1

    def __format__(self, _: str) -> str:
        return ""

    def __iter__(self) -> Iterator[Any]:
        # As many as the caller unpacks, for `counts, edges, bars = plt.hist(x)`.
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([Inert()] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1))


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


class Pylab(Inert):
    """Also offers numpy's names."""

    __all__ = sorted({name for name in vars(np) if name[0] != "_"} - {"abs", "bool", "max", "min", "pow", "round"})
    __all__ += Inert.__all__

    def __getattr__(self, name: str) -> Any:
        return vars(np)[name] if name in vars(np) and name[0] != "_" else super().__getattr__(name)


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> tuple[Inert, Any]:
    axes = np.fromiter((Inert() for _ in range(nrows * ncols)), object).reshape(nrows, ncols)
    return Inert(), axes.squeeze()[()] if squeeze else axes
