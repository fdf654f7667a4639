"""Sparse matrices: cutting them down, and storing them beside dense ones."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Mapping

import numpy as np
from scipy import sparse

_PARTS = ("data", "indices", "indptr", "shape")


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of the largest values, largest first. Of equal values, the first come first."""
    if len(values) <= count:
        return np.argsort(-values, kind="stable")
    places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def row(matrix: sparse.csr_matrix, number: int) -> tuple[np.ndarray, np.ndarray]:
    """A row's columns and values, many times quicker than indexing gives them."""
    own = slice(*matrix.indptr[number : number + 2])
    return matrix.indices[own], matrix.data[own]


def from_rows(rows: list[tuple[np.ndarray, np.ndarray]], width: int) -> sparse.csr_matrix:
    columns = np.concatenate([np.zeros(0, np.int32), *(own for own, _ in rows)])
    values = np.concatenate([np.zeros(0, np.float32), *(own for _, own in rows)])
    stops = np.cumsum([0, *(len(own) for own, _ in rows)])
    return sparse.csr_matrix((values, columns, stops), (len(rows), width), np.float32)


def unit_rows(matrix: sparse.csr_matrix, factors: np.ndarray) -> sparse.csr_matrix:
    """Each column times its factor, and then each row scaled to length one."""
    scaled = sparse.csr_matrix(matrix, dtype=np.float32, copy=True)
    scaled.data *= factors[scaled.indices]
    scaled.eliminate_zeros()
    rows = np.repeat(np.arange(scaled.shape[0]), np.diff(scaled.indptr))
    scaled.data /= np.sqrt(np.bincount(rows, scaled.data**2))[rows]
    return scaled


def save_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    flat: dict[str, Any] = {}
    for name, value in arrays.items():
        if sparse.issparse(value):
            flat.update({f"{name}.{part}": getattr(value.tocsr(), part) for part in _PARTS})
        else:
            flat[name] = value
    np.savez(path, **flat)


def load_arrays(path: Path) -> dict[str, Any]:
    with np.load(path, allow_pickle=False) as file:
        arrays = dict(file)
    for name in [key[: -len(".indptr")] for key in arrays if key.endswith(".indptr")]:
        *parts, shape = (arrays.pop(f"{name}.{part}") for part in _PARTS)
        arrays[name] = sparse.csr_matrix(tuple(parts), tuple(shape))
        arrays[name].check_format()
    return arrays
