"""How much a score would move on other texts of the same kind: a bootstrap over texts.

``gold`` and each system's predictions are lists with one collection of spans a text, as for
``nerkit.score``. The resampling is seeded, so the same input gives the same interval.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nerkit.errors import InputError
from nerkit.scoring import Spans, matches

RESAMPLES = 2000
LEVEL = 0.95
_WEIGHTS_AT_ONCE = 1_000_000


class Interval(NamedTuple):
    """A figure in points with its 95% interval."""

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Intervals:
    score: Interval
    types: dict[str, Interval]  # each type's F1


def intervals(
    gold: Sequence[Spans], predicted: Sequence[Spans], *, metric: str = "macro"
) -> Intervals:
    """One system's score and per-type F1, with intervals."""
    types, scores = resampled_scores(gold, [predicted], metric=metric)
    return _percentiles(types, scores[:, 0])


def paired(
    gold: Sequence[Spans], first: Sequence[Spans], second: Sequence[Spans], *, metric: str = "macro"
) -> Intervals:
    """``second`` minus ``first`` on the same texts. It knows nothing of training seeds.

    ``nerkit_tools.experiments.comparison`` allows for those, and gives a verdict.
    """
    types, scores = resampled_scores(gold, [first, second], metric=metric)
    return _percentiles(types, scores[:, 1] - scores[:, 0])


def resampled_scores(
    gold: Sequence[Spans], systems: Sequence[Sequence[Spans]], *, metric: str = "macro"
) -> tuple[list[str], np.ndarray]:
    """The types, and scores of shape (1 + RESAMPLES, systems, 1 + types).

    Row 0 is for the texts as they are. Column 0 is the metric, and the rest each type's F1.
    """
    types, counts = _counts(gold, systems)
    texts = len(counts)
    flat = counts.reshape(texts, -1)
    random = np.random.default_rng(0)
    totals = [flat.sum(0, keepdims=True)]
    step = max(1, _WEIGHTS_AT_ONCE // texts)
    for done in range(0, RESAMPLES, step):
        rows = min(step, RESAMPLES - done)
        drawn = random.integers(texts, size=(rows, texts)) + texts * np.arange(rows)[:, None]
        totals.append(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(rows, -1) @ flat)
    pooled = np.concatenate(totals).reshape(1 + RESAMPLES, *counts.shape[1:])
    right, either = pooled[..., 0], pooled[..., 1]
    f1 = 200 * right / np.maximum(either, 1)
    if metric == "micro":
        overall = 200 * right.sum(-1) / np.maximum(either.sum(-1), 1)
    else:
        overall = f1.sum(-1) / np.maximum((either > 0).sum(-1), 1)
    # A resample that drew no entity of a type says nothing about that type.
    f1 = np.where(either > 0, f1, f1[0])
    return types, np.concatenate([overall[..., None], f1], -1)


def _counts(
    gold: Sequence[Spans], systems: Sequence[Sequence[Spans]]
) -> tuple[list[str], np.ndarray]:
    """Shape (texts, systems, types, 2): right spans, and predicted plus gold spans."""
    if not gold:
        raise InputError("there are no texts to score")
    tally: Counter[tuple[int, int, str, int]] = Counter()
    for system, predicted in enumerate(systems):
        for text, (right, made, wanted) in enumerate(matches(gold, predicted)):
            tally.update((text, system, kind, 0) for kind in right)
            tally.update((text, system, kind, 1) for kind in made + wanted)
    types = sorted({key[2] for key in tally})
    columns = {kind: column for column, kind in enumerate(types)}
    counts = np.zeros((len(gold), len(systems), len(types), 2))
    for (text, system, kind, which), number in tally.items():
        counts[text, system, columns[kind], which] = number
    return types, counts


def _percentiles(types: list[str], scores: np.ndarray) -> Intervals:
    low, high = np.quantile(scores[1:], [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    overall, *rest = map(Interval, scores[0].tolist(), low.tolist(), high.tolist())
    return Intervals(overall, dict(zip(types, rest, strict=True)))
