"""Sort the differences between gold and predicted spans into kinds of error."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nerkit.text.spans import Span

RIGHT, MISSED, SPURIOUS = "right", "missed", "spurious"
BOUNDARY, TYPE = "wrong boundary", "wrong type"
ERROR_KINDS = (MISSED, SPURIOUS, BOUNDARY, TYPE)


class Outcome(NamedTuple):
    gold: Span | None
    predicted: Span | None

    @property
    def kind(self) -> str:
        if self.gold is None or self.predicted is None:
            return SPURIOUS if self.gold is None else MISSED
        if self.gold.type != self.predicted.type:
            return TYPE
        return RIGHT if self.gold == self.predicted else BOUNDARY

    @property
    def spans(self) -> list[Span]:
        return [span for span in self if span is not None]


def outcomes(gold: Iterable[Span], predicted: Iterable[Span]) -> list[Outcome]:
    """Every span in just one outcome, in text order. The closest overlapping spans pair first."""
    wanted, found = set(gold), set(predicted)
    paired = []
    for truth, guess in sorted(_overlapping(wanted, found), key=_distance):
        if truth in wanted and guess in found:
            wanted.remove(truth)
            found.remove(guess)
            paired.append(Outcome(truth, guess))
    alone = [*(Outcome(span, None) for span in wanted), *(Outcome(None, span) for span in found)]
    return sorted(paired + alone, key=lambda outcome: outcome.spans)


def confusion(all_outcomes: Iterable[Outcome]) -> Counter[tuple[str | None, str | None]]:
    """Counts by gold and predicted type; None stands for no entity."""
    return Counter(
        (gold.type if gold else None, found.type if found else None) for gold, found in all_outcomes
    )


def _overlapping(gold: set[Span], predicted: set[Span]) -> Iterator[tuple[Span, Span]]:
    unclosed: list[list[Span]] = [[], []]
    for span, side in sorted([*((span, 0) for span in gold), *((span, 1) for span in predicted)]):
        unclosed[1 - side] = [other for other in unclosed[1 - side] if other.end > span.start]
        for other in unclosed[1 - side]:
            yield (other, span) if side else (span, other)
        unclosed[side].append(span)


def _distance(pair: tuple[Span, Span]) -> tuple[object, ...]:
    truth, guess = pair
    shift = abs(truth.start - guess.start) + abs(truth.end - guess.end)
    return shift > 0, truth.type != guess.type, shift, pair
