"""How often each outcome happens in each circumstance, from few and uncertain observations."""

from __future__ import annotations

from typing import Sequence

import numpy as np

_SHRINKAGE = 1.0  # a group needs more observations than this to depart from the groups above it
_SWEEPS = 2


def joint(*columns: np.ndarray) -> np.ndarray:
    """Number the distinct rows of columns of small whole numbers, from zero without gaps."""
    key = columns[0].astype(np.int64)
    for column in columns[1:]:
        key = key * (int(column.max(initial=0)) + 1) + column
    if key.max(initial=0) > 16 * len(key):
        return np.unique(key, return_inverse=True)[1]
    return (np.bincount(key) > 0).cumsum()[key] - 1


def outcome_chances(
    base: np.ndarray, groupings: Sequence[np.ndarray], outcomes: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """The chance of each row's outcome, under a log-linear model fitted to the weighted rows.

    ``base`` is [outcomes, rows]: the odds believed beforehand. Each grouping, coarse ones first,
    multiplies them by the ratio of what its groups did to what was expected of them.
    """
    rows = np.flatnonzero(weights > 0.01)
    odds, weight = base[:, rows], weights[rows]
    fits = []
    for grouping in groupings:
        groups, count = grouping[rows], int(grouping.max(initial=0)) + 1
        seen = np.bincount(outcomes[rows] * count + groups, weight, len(base) * count)
        fits.append((groups, seen.reshape(-1, count), np.ones((len(base), count), np.float32)))
    for _ in range(_SWEEPS):
        for groups, seen, factors in fits:
            shares = odds * (weight / odds.sum(axis=0))
            expected = np.stack([np.bincount(groups, share, seen.shape[1]) for share in shares])
            step = ((seen + _SHRINKAGE) / (expected + _SHRINKAGE * factors)).astype(np.float32)
            factors *= step
            odds *= step.take(groups, axis=1)

    odds = base.copy()
    for grouping, (_, _, factors) in zip(groupings, fits):
        odds *= factors.take(grouping, axis=1)
    return odds[outcomes, np.arange(len(outcomes))] / odds.sum(axis=0)
