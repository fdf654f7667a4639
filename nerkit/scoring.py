"""The contest's metric: exact-span precision, recall and F1 per type, pooled over texts."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import Any, Iterable, Iterator, NamedTuple, Sequence

from nerkit.errors import InputError

Spans = Iterable[Sequence[Any]]  # anything that begins (start, end, type)
_SPAN, _TYPE = itemgetter(0, 1, 2), itemgetter(2)


class Counts(NamedTuple):
    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return 100 * self.right / self.predicted if self.right else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.right / self.gold if self.right else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.predicted + self.gold) if self.right else 0.0


@dataclass(frozen=True)
class Score:
    """Figures are percentages. ``metric`` says which average ``value`` is."""

    types: dict[str, Counts]
    metric: str = "macro"

    @property
    def macro(self) -> float:
        return sum(counts.f1 for counts in self.types.values()) / max(len(self.types), 1)

    @property
    def micro(self) -> float:
        return Counts(*map(sum, zip((0, 0, 0), *self.types.values()))).f1

    @property
    def value(self) -> float:
        return self.micro if self.metric == "micro" else self.macro

    def as_dict(self) -> dict[str, Any]:
        return {
            "score": self.value,
            "metric": self.metric,
            "macro_f1": self.macro,
            "micro_f1": self.micro,
            "types": {
                kind: {
                    "precision": counts.precision,
                    "recall": counts.recall,
                    "f1": counts.f1,
                    **counts._asdict(),
                }
                for kind, counts in self.types.items()
            },
        }


def score(gold: Sequence[Spans], predicted: Sequence[Spans], *, metric: str = "macro") -> Score:
    """Score the spans of each text, over every type that occurs on either side."""
    texts = list(matches(gold, predicted))
    right, made, wanted = (Counter(chain(*(text[at] for text in texts))) for at in range(3))
    kinds = sorted({*wanted, *made})
    return Score({kind: Counts(right[kind], made[kind], wanted[kind]) for kind in kinds}, metric)


def matches(gold: Sequence[Spans], predicted: Sequence[Spans]) -> Iterator[list[list[str]]]:
    """For each text, the types of its right, its predicted and its gold spans."""
    if len(gold) != len(predicted):
        raise InputError(f"expected predictions for {len(gold)} texts, got {len(predicted)}")
    for spans, found in zip(gold, predicted):
        truth, guesses = set(map(_SPAN, spans)), set(map(_SPAN, found))
        yield [list(map(_TYPE, each)) for each in (truth & guesses, guesses, truth)]
