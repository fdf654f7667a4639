"""Two ridge regressions from terms to codes. Each returns weights [terms, codes] and biases."""

from __future__ import annotations

from typing import Iterator

import numpy as np
from scipy import sparse

from nerkit.clock import Deadline
from nerkit.coding.classical.arrays import from_rows, largest, row

_BROAD_PENALTY, _BROAD_TERMS = 0.3, 1500
_NARROW_PENALTY, _NARROW_TERMS = 3.0, 50
_KERNEL_DOCUMENTS = 2000  # up to here, one exact solution serves every code
_CODES_AT_ONCE, _STEPS, _TOLERANCE = 32, 60, 1e-4


def broad(
    features: sparse.csr_matrix, targets: sparse.csr_matrix, deadline: Deadline
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Over all terms, for a subject that shows throughout a text. Small weights are dropped."""
    used, seen = (np.flatnonzero(matrix.getnnz(axis=0)) for matrix in (features, targets))
    shares = np.asarray(targets.mean(axis=0), np.float32).ravel()
    rows = [(used[:0], shares[:0])] * targets.shape[1]
    if len(used) and len(seen):
        solutions = _solutions(features[:, used], targets[:, seen].tocsc(), deadline)
        for code, weights in zip(seen, solutions):
            kept = largest(abs(weights), _BROAD_TERMS)
            rows[code] = used[kept], weights[kept]
    return from_rows(rows, features.shape[1]).T.tocsr(), shares


def _solutions(
    features: sparse.csr_matrix, targets: sparse.csc_matrix, deadline: Deadline
) -> Iterator[np.ndarray]:
    count, inverse = features.shape[0], None
    if count <= _KERNEL_DOCUMENTS:
        kernel = (features @ features.T).toarray() + _BROAD_PENALTY * np.eye(count)
        inverse = np.linalg.inv(kernel).astype(np.float32)
    for first in range(0, targets.shape[1], _CODES_AT_ONCE):
        wanted = targets[:, first : first + _CODES_AT_ONCE].toarray(order="C")
        wanted -= wanted.mean(axis=0)
        duals = _iterated(features, wanted, deadline) if inverse is None else inverse @ wanted
        yield from np.ascontiguousarray((features.T @ duals).T)


def _iterated(features: sparse.csr_matrix, wanted: np.ndarray, deadline: Deadline) -> np.ndarray:
    """Conjugate gradients for many codes at once; scikit-learn reads the matrix anew for each."""
    duals, residual, direction = np.zeros_like(wanted), wanted.copy(), wanted.copy()
    size = (residual**2).sum(axis=0) + 1e-12
    enough = _TOLERANCE**2 * size
    for _ in range(_STEPS):
        pushed = features @ (features.T @ direction) + _BROAD_PENALTY * direction
        # Steps past a code's solution would only add rounding errors.
        step = (size > enough) * size / ((direction * pushed).sum(axis=0) + 1e-12)
        duals += step * direction
        residual -= step * pushed
        before, size = size, (residual**2).sum(axis=0) + 1e-12
        direction = residual + size / before * direction
        if (size <= enough).all() or deadline.left < 0:
            break
    return duals


def narrow(
    present: sparse.csr_matrix, targets: sparse.csr_matrix, clues: sparse.csr_matrix
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Over each code's strongest clues, for a code that rests on one phrase of a long text."""
    by_term, by_code = present.T.tocsr(), targets.T.tocsr()
    count, rows, biases = present.shape[0], [], np.zeros(targets.shape[1], np.float32)
    for code in range(targets.shape[1]):
        terms, strengths = (part[:_NARROW_TERMS] for part in row(clues, code))
        coded, weights = row(by_code, code)[0], strengths
        biases[code] = share = len(coded) / count
        if len(terms):
            has = by_term[terms].toarray()
            means = has.mean(axis=1)
            has -= means[:, None]
            # A weaker clue must earn its weight many times over.
            penalties = _NARROW_PENALTY / ((strengths / strengths[0]) ** 6 + 1e-6)
            weights = np.linalg.solve(has @ has.T + np.diag(penalties), has[:, coded].sum(axis=1))
            biases[code] = share - means @ weights
        rows.append((terms, weights))
    return from_rows(rows, present.shape[1]).T.tocsr(), biases
