"""The default merge: true spans, annotators' habits and a model of the text, fitted together by EM.

The text lays down entities. Each annotator misses an entity, or notices it and then places it in
their own way. Their other marks are spurious.
"""

from __future__ import annotations

import numpy as np

from nerkit.annotators.attention import miss_rates, spurious_rates
from nerkit.annotators.candidates import Beliefs, voted, widened
from nerkit.annotators.corpus import Corpus, Ranges
from nerkit.annotators.lattice import span_chances
from nerkit.annotators.links import Links
from nerkit.annotators.placement import Placement
from nerkit.annotators.text_prior import TextPrior

_ROUNDS = 4  # of the text model
_STEPS = 2  # of the annotator model, in each round
_LEAST_KEPT = 0.005
_TEXT_WEIGHT = 1.15  # above one, since a model trained on blurred labels hedges
_UNPAIRED_PENALTY = 3.0  # in log odds, for a span that holds half a pair of quotes or brackets
_SHARED_ERRORS = 0.2  # how far annotators of one text err together
# Where few texts have two readers, marks are seldom contradicted, and EM would stay at "nobody
# errs". There, every round but the last opens with a step that raises error rates to this power.
_DOUBT = 0.3
_FEW_SHARED_TEXTS = 0.2


def fit(corpus: Corpus, voice: np.ndarray | None = None) -> Beliefs:
    beliefs = voted(corpus)
    text = TextPrior(corpus, voice)
    unchecked = np.mean(np.diff(corpus.reading_offsets) > 1) < _FEW_SHARED_TEXTS
    for number in range(1, _ROUNDS + 1):
        shares = corpus.tag_shares(*beliefs)
        hazards = text.fit(shares)
        spans, chances = widened(corpus, beliefs, hazards)
        prior = _TEXT_WEIGHT * hazards.log_odds(spans)
        prior -= _UNPAIRED_PENALTY * _unpaired(corpus, spans)
        expected = corpus.tag_shares(spans, span_chances(spans, prior))
        links = Links(corpus, spans, strength=-shares[:, 0] - expected[:, 0])
        powers = [_DOUBT] * int(unchecked and number < _ROUNDS) + [1.0] * _STEPS
        chances = _weigh_marks(corpus, links, Beliefs(spans, chances), prior, powers)
        kept = chances >= _LEAST_KEPT
        beliefs = Beliefs(spans.at(kept), chances[kept])
    return beliefs


def _unpaired(corpus: Corpus, spans: Ranges) -> np.ndarray:
    signs = np.append(0, corpus.paired.cumsum())
    return (signs[spans.stop] - signs[spans.first]) % 2


def _weigh_marks(
    corpus: Corpus, links: Links, beliefs: Beliefs, prior: np.ndarray, powers: list[float]
) -> np.ndarray:
    """Refit the annotators and the candidates' chances in turn, once for each power."""
    spans, chances = beliefs
    placement = Placement(corpus, links)
    readers = np.bincount(links.candidate, minlength=len(prior))
    independence = 1 / (1 + _SHARED_ERRORS * (readers - 1))
    # To begin with, the marks that may have come of an entity share it equally.
    rivals = np.bincount(links.occasion)[links.occasion]
    link_chances = chances[links.candidate[links.occasion]] / rivals
    for power in powers:
        missing = miss_rates(corpus, links, spans, chances, link_chances) ** power
        spurious = np.log(spurious_rates(corpus, links, link_chances))[links.piece_mark]
        # How much likelier each link's marks are if the entity made them than if nothing did.
        gains = power * placement.log_chances(link_chances) - np.bincount(
            links.piece_link, spurious
        )
        ratios = (1 - missing[links.occasion]) * np.exp(np.minimum(gains, 300))
        totals = missing + np.bincount(links.occasion, ratios, len(missing))
        evidence = np.bincount(links.candidate, np.log(totals), len(prior))
        chances = span_chances(spans, prior + independence * evidence)
        link_chances = ratios * (chances[links.candidate] / totals)[links.occasion]
    return chances
