"""Cutting a ranking down to a set of codes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Collection, Sequence

from nerkit.coding.documents import Suggestion
from nerkit.errors import InputError

RULES = ("first-or-absolute", "absolute", "relative")


@dataclass(frozen=True)
class Threshold:
    """``absolute`` keeps the scores of at least ``value``, and ``relative`` those of at least
    that fraction of the top score. ``first-or-absolute`` keeps the first code in any case."""

    rule: str
    value: float

    def __post_init__(self) -> None:
        if self.rule not in RULES or not 0 <= self.value <= 1:
            raise InputError(
                f"a threshold is a rule ({', '.join(RULES)}) and a value from 0 to 1, "
                f"got {self.rule!r:.40} and {self.value!r}"
            )

    def cut(self, ranking: Sequence[Suggestion]) -> list[Suggestion]:
        heights = _heights(ranking, self.rule)
        return [found for found, height in zip(ranking, heights) if height >= self.value]


def tune(rankings: Sequence[Sequence[Suggestion]], gold: Sequence[Collection[str]]) -> Threshold:
    """The rule and value with the best micro F1 on held-out documents."""
    wanted = sum(map(len, gold))
    best, chosen = 0.0, Threshold("relative", 0.5)
    for rule in RULES:
        cases = [
            (height, found.code in codes)
            for ranking, codes in zip(rankings, gold)
            for found, height in zip(ranking, _heights(ranking, rule))
        ]
        cases.sort(reverse=True)
        right = 0
        for given, (height, is_right) in enumerate(cases, 1):
            right += is_right
            below = cases[given][0] if given < len(cases) else 0.0
            if below < height and 2 * right / (given + wanted) > best:
                best, chosen = 2 * right / (given + wanted), Threshold(rule, (height + below) / 2)
    return chosen


def _heights(ranking: Sequence[Suggestion], rule: str) -> list[float]:
    """What the rule compares with its value, for each code."""
    scores = [float(found.score) for found in ranking]
    if rule == "relative":
        top = max(scores, default=0) or 1
        return [score / top for score in scores]
    return scores if rule == "absolute" or not scores else [1.0, *scores[1:]]
