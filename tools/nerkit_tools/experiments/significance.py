"""Whether one system is better than another, given that both texts and training seeds vary."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from nerkit.errors import InputError
from nerkit.scoring import Spans
from nerkit_tools.bootstrap import LEVEL, Interval, resampled_scores

Verdict = Literal["better", "worse", "unclear"]
MIN_TEXTS = 10
# Until repeats measure it, a seed is taken to move all texts at once by this share of the
# points lost (a standard deviation). docs/experiments.md gives the measurement behind it.
SEED_SHARE = 0.025
_ASSUMPTION_WEIGHT = 2  # in degrees of freedom


@dataclass(frozen=True)
class System:
    """One set of predictions for each training seed."""

    runs: Sequence[Sequence[Spans]]
    seeded: bool = True  # False if training makes no random choice


@dataclass(frozen=True)
class Difference:
    """The second system minus the first, each averaged over its seeds."""

    first: float
    second: float
    score: Interval  # allows for texts and seeds
    texts_only: Interval
    types: dict[str, Interval]

    @property
    def verdict(self) -> Verdict:
        if not self.score.excludes_zero:
            return "unclear"
        return "better" if self.score.value > 0 else "worse"


def difference(
    gold: Sequence[Spans], first: System, second: System, *, metric: str = "macro"
) -> Difference:
    """A paired bootstrap over texts, widened by what another seed could do."""
    texts = len(gold)
    if texts < MIN_TEXTS:
        raise InputError(
            f"a comparison needs {MIN_TEXTS} texts that both sides scored, got {texts}"
        )
    types, scores = resampled_scores(gold, [*first.runs, *second.runs], metric=metric)
    before, after = np.split(scores, [len(first.runs)], axis=1)  # (resamples, seeds, figures)
    gains = after.mean(1) - before.mean(1)
    from_texts = gains[1:].var(0) * texts / (texts - 1)
    from_seeds = first.seeded * _seed_variance(before) + second.seeded * _seed_variance(after)

    def bounds(variance: np.ndarray) -> list[Interval]:
        margins = stdtrit(texts - 1, (1 + LEVEL) / 2) * np.sqrt(variance)
        rows = np.stack([gains[0], gains[0] - margins, gains[0] + margins], 1)
        return list(map(Interval._make, rows.tolist()))

    overall, *by_type = bounds(from_texts + from_seeds)
    return Difference(
        float(before[0, :, 0].mean()),
        float(after[0, :, 0].mean()),
        overall,
        bounds(from_texts)[0],
        dict(zip(types, by_type, strict=True)),
    )


def _seed_variance(scores: np.ndarray) -> np.ndarray:
    """The variance that seeds add to a system's mean score, beyond what the bootstrap sees."""
    seeds = scores.shape[1]
    assumed = (SEED_SHARE * (100 - scores[0].mean(0))) ** 2
    deviations = scores - scores.mean(1, keepdims=True)
    # Part of the gap between seeds is their luck on these very texts, already in the bootstrap.
    squares = (deviations[0] ** 2).sum(0) - deviations[1:].var(0).sum(0)
    pooled = _ASSUMPTION_WEIGHT * assumed + np.maximum(squares, 0)
    return pooled / (_ASSUMPTION_WEIGHT + seeds - 1) / seeds
