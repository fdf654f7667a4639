"""Exact inference over rival spans, of which any set without overlaps may be the true one."""

from __future__ import annotations

import numpy as np

from nerkit.annotators.corpus import Ranges
from nerkit.annotators.rates import joint


def span_chances(spans: Ranges, log_odds: np.ndarray) -> np.ndarray:
    """Each span's probability, when a set of spans weighs the product of their odds."""
    # Only the order of the edges matters, so the tokens between two of them count as one.
    first, stop = np.split(joint(np.concatenate([spans.first, spans.stop])), 2)
    size = stop.max(initial=1)
    before, total = _forward(first, stop, log_odds, size)
    after, _ = _forward(size - stop, size - first, log_odds, size)
    return np.exp(before + log_odds + after - total)


def _forward(
    first: np.ndarray, stop: np.ndarray, log_odds: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each span, the log weight of all that can precede it in its cluster, and of the cluster.

    Clusters of overlapping spans are independent, so all advance together, a token at a time.
    """
    bridges = np.bincount(first + 1, minlength=size + 1) - np.bincount(stop, minlength=size + 1)
    opens = bridges.cumsum()[:size] == 0
    cluster = opens.cumsum() - 1
    heads = np.flatnonzero(opens)
    depth = np.arange(size) - heads[cluster]

    tokens = np.argsort(depth, kind="stable")
    spans = np.argsort(depth[stop - 1], kind="stable")
    levels = np.arange(1, depth.max() + 1)
    previous = np.where(opens[first], size, first - 1)
    through = np.zeros(size + 1)  # the last cell stands for "nothing before"
    for level, (here, ending) in enumerate(
        zip(
            np.split(tokens, depth[tokens].searchsorted(levels)),
            np.split(spans, depth[stop[spans] - 1].searchsorted(levels)),
        )
    ):
        if level:
            through[here] = through[here - 1]
        np.logaddexp.at(through, stop[ending] - 1, through[previous[ending]] + log_odds[ending])
    tails = np.append(heads[1:], size) - 1
    return through[previous], through[tails[cluster[first]]]
