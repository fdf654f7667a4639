"""What a model finds in a text when a miss costs far more than a false alarm."""

from __future__ import annotations

from typing import Collection, Sequence

import numpy as np

from nerkit.model import Model
from nerkit.taggers.neural import NeuralTagger
from nerkit.text.bio import TagSet, entity_ranges
from nerkit.text.decoding import find_entities
from nerkit.text.indexed import IndexedTexts
from nerkit.text.spans import Entity
from nerkit.text.tokens import Tokens

THRESHOLD = 0.05
# Networks are too sure of themselves, each to its own degree, so no lower threshold suits them all.
# Instead this share of a text's words, the most doubtful, goes too.
MARGIN = 0.01
_NEGLIGIBLE = 1e-4


def detect(
    model: Model, texts: Sequence[str], keep: Collection[str], threshold: float, margin: float
) -> list[list[Entity]]:
    """Each text's entities, and any other tokens that may be of a hidden type. They can overlap."""
    tagger = model.tagger
    if not isinstance(tagger, NeuralTagger):
        return tagger.predict(texts)
    indexed = IndexedTexts.of(texts)
    probabilities = tagger.probabilities(indexed)
    found = find_entities(indexed.texts, probabilities, tagger.tag_set)
    parts = np.split(probabilities, indexed.offsets[1:-1])
    return [
        entities + _suspects(tokens, part, entities, tagger.tag_set, keep, threshold, margin)
        for tokens, part, entities in zip(indexed.texts, parts, found)
    ]


def _suspects(
    tokens: Tokens,
    probabilities: np.ndarray,
    entities: Sequence[Entity],
    tag_set: TagSet,
    keep: Collection[str],
    threshold: float,
    margin: float,
) -> list[Entity]:
    by_type = probabilities[:, 1::2] + probabilities[:, 2::2]
    by_type = by_type * [kind not in keep for kind in tag_set.types]
    chance = by_type.sum(axis=1)
    covered = tag_set.encode(tokens, (e.span for e in entities if e.type not in keep)) > 0
    is_word = np.array([word[0].isalnum() for word in tokens.words], bool)
    suspect = (chance >= threshold) & ~covered & is_word
    unclaimed = tag_set.encode(tokens, (entity.span for entity in entities)) == 0
    rest = np.flatnonzero(unclaimed & is_word & ~suspect & (chance >= _NEGLIGIBLE))
    suspect[rest[np.argsort(-chance[rest], kind="stable")[: int(margin * is_word.sum())]]] = True
    return [
        Entity(
            int(tokens.starts[first]),
            int(tokens.ends[stop - 1]),
            tag_set.types[by_type[first:stop].sum(axis=0).argmax()],
            float(chance[first:stop].min()),
        )
        for first, stop in zip(*entity_ranges(2 * suspect))
    ]
