"""Two coders as one."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Mapping, Sequence

from nerkit.coding.coder import MAX_SUGGESTIONS, Coder, load_coder
from nerkit.coding.documents import Suggestion
from nerkit.coding.scoring import mean_average_precision

_SHARES = (0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
_WORTH_CHANGING = 0.002  # of MAP


class Combination:
    """A weighted mean of two coders' scores. The one that gives a code the most shows why."""

    name = "combined"

    def __init__(self, coders: Sequence[Coder], weights: Sequence[float]) -> None:
        self._coders, self._weights = coders, weights

    def suggest(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        return mixed([coder.suggest(texts) for coder in self._coders], self._weights)

    def save(self, folder: Path) -> None:
        weights = {coder.name: weight for coder, weight in zip(self._coders, self._weights)}
        (folder / "combination.json").write_text(json.dumps(weights))
        for coder in self._coders:
            (folder / coder.name).mkdir()
            coder.save(folder / coder.name)

    @classmethod
    def load(cls, folder: Path) -> Combination:
        weights: Mapping[str, float] = json.loads((folder / "combination.json").read_bytes())
        return cls([load_coder(name, folder / name) for name in weights], list(weights.values()))


def mixed(
    answers: Sequence[Sequence[Sequence[Suggestion]]], weights: Sequence[float]
) -> list[list[Suggestion]]:
    """``answers`` holds each coder's suggestions for the same texts."""
    results = []
    for own in zip(*answers):
        parts = [s._replace(score=w * s.score) for found, w in zip(own, weights) for s in found]
        best: dict[str, Suggestion] = {}
        for part in sorted(parts, key=lambda part: part.score):
            earlier = best[part.code].score if part.code in best else 0
            best[part.code] = part._replace(score=min(part.score + earlier, 1))
        results.append(sorted(best.values(), key=lambda s: (-s.score, s.code))[:MAX_SUGGESTIONS])
    return results


def choose_weights(
    answers: Sequence[Sequence[Sequence[Suggestion]]], gold: Sequence[frozenset[str]], usual: float
) -> tuple[float, float]:
    """The weights of two coders. The second keeps its ``usual`` one unless another does better."""

    def score(share: float) -> float:
        ranked = [[s.code for s in found] for found in mixed(answers, (1 - share, share))]
        return mean_average_precision(gold, ranked) + _WORTH_CHANGING * (share == usual)

    share = max((usual, *_SHARES), key=score)
    return 1 - share, share
