"""SciPy's sparse arrays and matrices, which keep their format."""

from typing import Any

import numpy as np
from scipy import sparse

from autograder.runtime.protocol.codecs.codec import MAX_ITEMS, Array, Codec

_FORMATS = ("csr", "csc", "coo", "bsr", "dia", "dok", "lil")
_MAX_LISTED_ROWS = 10**6  # "lil" makes two lists for each row, even an empty one


def _split(matrix: Any) -> tuple[Any, ...]:
    entries = matrix.tocoo()
    indices = list(entries.coords) if hasattr(entries, "coords") else [entries.row, entries.col]
    return matrix.format, isinstance(matrix, sparse.spmatrix), matrix.shape, entries.data, indices


def _build(form: str, is_matrix: bool, shape: tuple[int, ...], data: Array, indices: list[Array]) -> Any:
    """Through coordinates, because that constructor checks every index, and the compressed formats' do not."""
    if form not in _FORMATS or (form == "lil" and shape[0] > _MAX_LISTED_ROWS):
        raise ValueError("not a sparse matrix that can be rebuilt")
    longest = {"csr": shape[0], "bsr": shape[0], "csc": shape[-1], "dia": shape[-1] * min(len(data), sum(shape))}
    if longest.get(form, 0) > MAX_ITEMS:
        raise ValueError("too large to rebuild")
    kind = sparse.coo_matrix if is_matrix else sparse.coo_array
    return kind((data, tuple(indices)), shape=shape, copy=True).asformat(form)


def _overwrite(target: Any, new: Any) -> None:
    if type(target) is type(new):
        vars(target).update(vars(new))


def _to_array(matrix: Any) -> Array:
    if np.prod(matrix.shape, dtype=float) > MAX_ITEMS:
        raise ValueError("too large to compare")
    return np.asarray(matrix.toarray())


CODECS = [
    Codec(
        "scipy.sparse",
        (sparse.sparray, sparse.spmatrix),
        _split,
        _build,
        overwrite=_overwrite,
        copy=lambda matrix: matrix.copy(),
        noun="a sparse matrix",
        to_array=_to_array,
    )
]
