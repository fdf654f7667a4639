"""The default merge: true spans, annotators' habits and a model of the text, fitted together."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nerkit.annotators.behaviour import Behaviour, X
from nerkit.annotators.corpus import Corpus, Ranges, spread
from nerkit.annotators.lattice import span_chances
from nerkit.annotators.rates import joint
from nerkit.annotators.text_prior import Hazards, TextPrior

_ROUNDS = 3
_STEPS = 3
_LEAST_PROPOSED = 0.02
_LEAST_KEPT = 0.005
_VARIANT_MARGIN = 5.0  # how far, in log odds, a variant of a mark may fall behind the mark


class Beliefs(NamedTuple):
    spans: Ranges
    chances: np.ndarray


def fit(corpus: Corpus, voice: np.ndarray | None = None) -> Beliefs:
    beliefs = _vote(corpus)
    text = TextPrior(corpus, voice)
    for _ in range(X.get("r", _ROUNDS)):
        shares = corpus.tag_shares(*beliefs)
        hazards = text.fit(shares)
        spans, chances = _candidates(corpus, beliefs, hazards)
        prior = hazards.log_odds(spans) * X.get("pw", 1)
        expected = corpus.tag_shares(spans, span_chances(spans, prior, corpus.size))
        behaviour = Behaviour(corpus, spans, _anchors(corpus.marks, -shares[:, 0] - expected[:, 0]))
        links = behaviour.explained(chances)
        for _ in range(X.get("s", _STEPS)):
            chances, links = behaviour.step(prior, chances, links)
        kept = chances >= _LEAST_KEPT
        beliefs = Beliefs(spans.at(kept), chances[kept])
    return beliefs


def _distinct(spans: Ranges, weights: np.ndarray) -> Beliefs:
    """Each span once, with the sum of its weights."""
    keys = joint(spans.first, spans.stop - spans.first, spans.kind)
    rows = np.empty(keys.max(initial=-1) + 1, np.int64)
    rows[keys] = np.arange(len(keys))
    return Beliefs(spans.at(rows), np.bincount(keys, weights))


def _vote(corpus: Corpus) -> Beliefs:
    """Where EM starts. Silence counts for less than a mark, since missing is the commonest error."""
    spans, votes = _distinct(corpus.marks, np.ones(len(corpus.mark_reading)))
    readers = np.diff(corpus.reading_offsets)[corpus.text_of[spans.first]]
    if X.get("cov"):
        cover = np.append(0, np.bincount(spread(*corpus.marks[:2])[1], minlength=corpus.size).cumsum())
        votes = votes + X["cov"] * ((cover[spans.stop] - cover[spans.first]) / (spans.stop - spans.first) - votes)
    return Beliefs(spans, span_chances(spans, X.get("len", 0) * (spans.stop - spans.first > 1) + X.get("v",3) * votes - X.get("q",1) * readers, corpus.size))


def _candidates(corpus: Corpus, beliefs: Beliefs, hazards: Hazards) -> Beliefs:
    """The marks, their likely variants and the text's proposals, with their chances so far."""
    marked = _distinct(corpus.marks, np.ones(len(corpus.mark_reading))).spans
    first, stop, kind = marked
    moves = [(left, right) for left in (-2, -1, 0, 1, 2) for right in (-1, 0, 1) if left or right]
    variants = [(first + left, stop + right, kind) for left, right in moves]
    variants += [(first, stop, kind * 0 + other) for other in range(len(corpus.tag_set.types))]
    spans = Ranges(*np.concatenate(variants, axis=1))
    text = np.tile(corpus.text_of[first], len(variants))
    valid = (corpus.offsets[text] <= spans.first) & (spans.stop < corpus.offsets[text + 1])
    valid &= spans.first < spans.stop
    bar = np.tile(hazards.log_odds(marked), len(variants))[valid] - _VARIANT_MARGIN
    spans = spans.at(valid)
    likely = spans.at(hazards.log_odds(spans) > bar)

    found = Ranges(*np.hstack([beliefs.spans, marked, likely, hazards.proposals(_LEAST_PROPOSED)]))
    return _distinct(found, np.pad(beliefs.chances, (0, len(found.first) - len(beliefs.chances))))


def _anchors(marks: Ranges, strength: np.ndarray) -> np.ndarray:
    """The strongest token of each mark."""
    owners, tokens = spread(marks.first, marks.stop)
    return tokens[np.lexsort((strength[tokens], owners))][np.cumsum(marks.stop - marks.first) - 1]
