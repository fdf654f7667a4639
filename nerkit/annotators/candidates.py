"""The spans worth considering as entities."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nerkit.annotators.corpus import Corpus, Ranges
from nerkit.annotators.lattice import span_chances
from nerkit.annotators.rates import joint
from nerkit.annotators.text_prior import Hazards

_MARK_WEIGHT = 3  # against 1 for each reader: missing is the commonest error, so silence says less
_LEAST_PROPOSED = 0.02
_VARIANT_MARGIN = 5.0  # how far, in the text's log odds, a variant may fall behind its mark


class Beliefs(NamedTuple):
    spans: Ranges
    chances: np.ndarray


def voted(corpus: Corpus) -> Beliefs:
    """A soft vote, from which EM starts."""
    spans, votes = _distinct(corpus.marks, np.ones(len(corpus.mark_reading)))
    readers = np.diff(corpus.reading_offsets)[corpus.text_of[spans.first]]
    return Beliefs(spans, span_chances(spans, _MARK_WEIGHT * votes - readers))


def widened(corpus: Corpus, beliefs: Beliefs, hazards: Hazards) -> Beliefs:
    """Add, with no chance yet, all marks, their likely variants and the text's own proposals."""
    marked = _distinct(corpus.marks, np.ones(len(corpus.mark_reading))).spans
    first, stop, kind = marked
    moves = [(left, right) for left in (-2, -1, 0, 1, 2) for right in (-1, 0, 1) if left or right]
    variants = [(first + left, stop + right, kind) for left, right in moves]
    variants += [(first, stop, np.full_like(kind, k)) for k in range(len(corpus.tag_set.types))]
    spans = Ranges(*np.concatenate(variants, axis=1))
    text = np.tile(corpus.text_of[first], len(variants))
    valid = (corpus.offsets[text] <= spans.first) & (spans.stop < corpus.offsets[text + 1])
    valid &= spans.first < spans.stop
    bar = np.tile(hazards.log_odds(marked), len(variants))[valid] - _VARIANT_MARGIN
    spans = spans.at(valid)
    likely = spans.at(hazards.log_odds(spans) > bar)

    found = Ranges(*np.hstack([beliefs.spans, marked, likely, hazards.proposals(_LEAST_PROPOSED)]))
    return _distinct(found, np.pad(beliefs.chances, (0, len(found.first) - len(beliefs.chances))))


def _distinct(spans: Ranges, weights: np.ndarray) -> Beliefs:
    """Each span once, with the sum of its weights."""
    keys = joint(spans.first, spans.stop - spans.first, spans.kind)
    rows = np.empty(keys.max(initial=-1) + 1, np.int64)
    rows[keys] = np.arange(len(keys))
    return Beliefs(spans.at(rows), np.bincount(keys, weights))
