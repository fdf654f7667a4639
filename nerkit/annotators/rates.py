"""How often each outcome happens in each circumstance, from few and uncertain observations."""

from __future__ import annotations

from typing import NamedTuple, Sequence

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


class Choice(NamedTuple):
    """A log-linear model of a choice among a few outcomes, with one row for each time it is made.

    Each grouping multiplies the odds by the ratio of what its groups did to what was expected of
    them (iterative proportional fitting, with a gamma prior on each factor).
    """

    odds: np.ndarray  # [outcomes, rows]: believed beforehand
    groupings: Sequence[np.ndarray]  # each row's group; coarse groupings first
    outcomes: np.ndarray

    def log_chances(self, weights: np.ndarray) -> np.ndarray:
        """Fit to the weighted rows, and give the log chance of every row's own outcome."""
        odds = self.odds.astype(np.float32)
        for grouping, factors in zip(self.groupings, self._factors(weights)):
            odds *= factors.take(grouping, axis=1)
        chances = odds[self.outcomes, np.arange(len(weights))] / odds.sum(axis=0)
        return np.log(np.maximum(chances, 1e-30, dtype=np.float64))

    def _factors(self, weights: np.ndarray) -> list[np.ndarray]:
        rows = np.flatnonzero(weights > 0.01)
        odds, weights = self.odds.take(rows, axis=1).astype(np.float32), weights[rows]
        fits = []
        for grouping in self.groupings:
            groups, count = grouping[rows], int(grouping.max(initial=0)) + 1
            seen = np.bincount(self.outcomes[rows] * count + groups, weights, len(odds) * count)
            fits.append((groups, seen.reshape(-1, count), np.ones((len(odds), count), np.float32)))
        for _ in range(_SWEEPS):
            for groups, seen, factors in fits:
                shares = odds * (weights / odds.sum(axis=0))
                expected = np.stack([np.bincount(groups, each, seen.shape[1]) for each in shares])
                step = ((seen + _SHRINKAGE) / (expected + _SHRINKAGE * factors)).astype(np.float32)
                factors *= step
                odds *= step.take(groups, axis=1)
        return [factors for _, _, factors in fits]
