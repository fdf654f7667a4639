"""The terms that go with each code."""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from nerkit.coding.classical.arrays import from_rows, largest, row

_CODES_AT_ONCE = 64


def find_clues(
    present: sparse.csr_matrix, targets: sparse.csr_matrix, count: int
) -> sparse.csr_matrix:
    """[codes, terms]: each code's ``count`` strongest terms, strongest first.

    Strength is the root of the log-likelihood ratio, which unlike chi-square does not take
    every rare word of a rare code's documents for a perfect clue.
    """
    total = present.shape[0]
    spread = np.bincount(present.indices, minlength=present.shape[1])
    by_code, rows = targets.T.tocsr(), []
    xlogx = xlogy(np.arange(total + 1), np.arange(total + 1))
    for first in range(0, by_code.shape[0], _CODES_AT_ONCE):
        block = by_code[first : first + _CODES_AT_ONCE]
        together = (block @ present).tocsr()
        together.sort_indices()
        for number, coded in enumerate(np.diff(block.indptr)):
            terms, counts = row(together, number)
            both = counts.astype(int)
            keep = both * total > spread[terms] * coded
            terms, both, used = terms[keep], both[keep], spread[terms[keep]]
            cells = (both, used - both, coded - both, total - used - coded + both, total)
            margins = (used, total - used, coded, total - coded)
            ratio = sum(xlogx[cell] for cell in cells) - sum(xlogx[side] for side in margins)
            best = largest(np.asarray(ratio), count)
            rows.append((terms[best], np.sqrt(np.maximum(np.asarray(ratio)[best], 1e-9))))
    return from_rows(rows, present.shape[1])
