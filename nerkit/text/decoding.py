"""From each token's tag probabilities to entities, through legal BIO sequences only."""

from __future__ import annotations

from typing import Sequence

import numpy as np

from nerkit.text.bio import TagSet, entity_ranges, legal_transitions
from nerkit.text.chain import length_batches, viterbi
from nerkit.text.spans import Entity
from nerkit.text.tokens import Tokens

# Tokens this surely outside are settled first, which leaves many short chains and no long one.
_SURELY_OUTSIDE = 0.99
_BATCH_CELLS = 8192


def token_offsets(texts: Sequence[Tokens]) -> np.ndarray:
    """Where each text begins when all their tokens lie in one array, and the total last."""
    return np.cumsum([0, *map(len, texts)])


def best_tags(probabilities: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The likeliest legal tags for [tokens, tags] probabilities of texts laid end to end."""
    doubtful = probabilities[:, 0] < _SURELY_OUTSIDE
    joined = np.concatenate(([False], doubtful[:-1] & doubtful[1:], [False]))[: len(doubtful) + 1]
    joined[offsets] = False
    starts = np.flatnonzero(doubtful & ~joined[:-1])
    lengths = np.flatnonzero(doubtful & ~joined[1:]) + 1 - starts

    transitions = np.where(legal_transitions(probabilities.shape[1]), 0, -np.inf)
    tags = np.zeros(len(probabilities), np.int64)
    for batch in length_batches(starts, lengths, _BATCH_CELLS):
        scores = np.log(np.maximum(probabilities[batch.rows], 1e-12))
        live = batch.live
        tags[batch.rows[live]] = viterbi(scores, batch.lengths, transitions)[live]
    return tags


def find_entities(
    texts: Sequence[Tokens], probabilities: np.ndarray, tag_set: TagSet
) -> list[list[Entity]]:
    """Each text's entities in order, from [tokens, tags] probabilities of all the texts.

    An entity is as sure as its weakest decision: one of its tags, or that it ends where it does.
    """
    offsets = token_offsets(texts)
    tags = best_tags(probabilities, offsets)
    firsts, stops = entity_ranges(tags)

    certainty = np.append(probabilities[np.arange(len(tags)), tags], 1)
    weakest = np.minimum.reduceat(certainty, np.stack([firsts, stops], axis=1).ravel())[::2]
    goes_on = probabilities[np.minimum(stops, len(tags) - 1), tags[firsts] + 1]
    ends = np.where(np.isin(stops, offsets), 1, 1 - goes_on)
    confidences = iter(np.clip(np.minimum(weakest, ends), 0, 1).tolist())
    return [
        [Entity(*span, next(confidences)) for span in tag_set.decode(tokens, tags[start:stop])]
        for tokens, start, stop in zip(texts, offsets, offsets[1:])
    ]
