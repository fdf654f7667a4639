"""Every span that a tagger thinks may be a mention: a ranking gains from the doubtful ones too."""

from __future__ import annotations

from typing import Iterator, Sequence

import numpy as np

from nerkit.taggers import Tagger
from nerkit.taggers.neural import NeuralTagger
from nerkit.text.indexed import IndexedTexts
from nerkit.text.spans import Entity
from nerkit.text.tokens import Tokens

MENTION = "MENTION"
_NEGLIGIBLE = 0.01
_LONGEST = 40  # tokens


def spot(tagger: Tagger, texts: Sequence[str]) -> list[list[Entity]]:
    """Each text's possible mentions with their chances. They may overlap."""
    if not isinstance(tagger, NeuralTagger):
        return tagger.predict(texts)
    indexed = IndexedTexts.of(texts)
    parts = np.split(tagger.probabilities(indexed), indexed.offsets[1:-1])
    return [list(_spans(tokens, part)) for tokens, part in zip(indexed.texts, parts)]


def _spans(tokens: Tokens, probabilities: np.ndarray) -> Iterator[Entity]:
    """A mention that has reached a token goes on by the share of that token's chance that the
    next one inherits. So the chances of all the spans with one start sum to that start's.
    """
    _, begins, inside = probabilities.T
    goes_on = np.append(np.minimum(inside[1:] / (begins + inside + 1e-9)[:-1], 1), 0)
    for first in np.flatnonzero(begins > _NEGLIGIBLE):
        steps = goes_on[first : first + _LONGEST]
        chances = begins[first] * np.cumprod(np.append(1, steps[:-1])) * (1 - steps)
        for last in np.flatnonzero(chances > _NEGLIGIBLE):
            start, end = int(tokens.starts[first]), int(tokens.ends[first + last])
            yield Entity(start, end, MENTION, float(chances[last]))
