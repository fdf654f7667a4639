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
# However alike the texts make two systems look, a new seed is taken to move a score by this
# share of the points lost (a standard deviation). docs/experiments.md has the measurement.
SEED_SHARE = 0.02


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
    seeded = [side for side, system in ((before, first), (after, second)) if system.seeded]
    measured = from_texts + sum(map(_variance_between_seeds, seeded))
    # A floor and not a third term: the bootstrap already sees a seed's luck with each text.
    floor = sum((SEED_SHARE * (100 - side[0].mean(0))) ** 2 / side.shape[1] for side in seeded)

    def bounds(variance: np.ndarray) -> list[Interval]:
        margins = stdtrit(texts - 1, (1 + LEVEL) / 2) * np.sqrt(variance)
        rows = np.stack([gains[0], gains[0] - margins, gains[0] + margins], 1)
        return list(map(Interval._make, rows.tolist()))

    overall, *by_type = bounds(np.maximum(measured, floor))
    return Difference(
        float(before[0, :, 0].mean()),
        float(after[0, :, 0].mean()),
        overall,
        bounds(from_texts)[0],
        dict(zip(types, by_type, strict=True)),
    )


def _variance_between_seeds(scores: np.ndarray) -> np.ndarray:
    """The variance that seeds add to a system's mean score, beyond what the bootstrap sees."""
    seeds = scores.shape[1]
    deviations = scores - scores.mean(1, keepdims=True)
    # Part of the gap between seeds is their luck on these very texts, already in the bootstrap.
    squares = (deviations[0] ** 2).sum(0) - deviations[1:].var(0).sum(0)
    return np.maximum(squares, 0) / max(seeds - 1, 1) / seeds
