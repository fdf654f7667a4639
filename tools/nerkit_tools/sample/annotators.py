"""Simulated annotators, each with the habits and slips that real ones show."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random

from nerkit.text.spans import Span

_PREPOSITION = re.compile(r"(?:во?|на|с|к|до|за) ", re.IGNORECASE)


@dataclass(frozen=True)
class SimulatedAnnotator:
    """Each figure is the chance of that mistake at an entity where it can be made."""

    name: str
    misses: float
    drops_quotes: float
    drops_preposition: float
    slips: float  # takes in the next character

    def read(self, text: str, gold: Iterable[Span], chance: Random) -> frozenset[Span]:
        seen = [span for span in gold if chance.random() >= self.misses]
        return frozenset(self._marked(text, span, chance) for span in seen)

    def _marked(self, text: str, span: Span, chance: Random) -> Span:
        start, end, kind = span
        preposition = _PREPOSITION.match(text, start, end) if kind == "DATE" else None
        if text[start] == "«" and chance.random() < self.drops_quotes:
            return Span(start + 1, end - 1, kind)
        if preposition and chance.random() < self.drops_preposition:
            return Span(preposition.end(), end, kind)
        if end < len(text) and chance.random() < self.slips:
            return Span(start, end + 1, kind)
        return span


ANNOTATORS = (
    SimulatedAnnotator("simulated-1", 0.03, 0.03, 0.03, 0.01),
    SimulatedAnnotator("simulated-2", 0.08, 0.8, 0.1, 0.02),
    SimulatedAnnotator("simulated-3", 0.2, 0.1, 0.7, 0.05),
)
