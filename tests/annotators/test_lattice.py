from itertools import combinations, product

import numpy as np
import pytest

from nerkit.annotators.corpus import Ranges
from nerkit.annotators.lattice import span_chances
from nerkit.annotators.rates import Choice
from nerkit.annotators.text_prior import Hazards


def apart(spans, chosen):
    return all(
        spans.stop[a] <= spans.first[b] or spans.stop[b] <= spans.first[a]
        for a, b in combinations(chosen, 2)
    )


@pytest.mark.parametrize("seed", range(20))
def test_chances_agree_with_enumeration(seed):
    random = np.random.default_rng(seed)
    first = random.integers(0, 12, 9)
    spans = Ranges(first, np.minimum(first + random.integers(1, 5, 9), 12), first * 0)
    log_odds = random.normal(0, 3, 9)
    sets = np.array([s for s in product((0, 1), repeat=9) if apart(spans, np.flatnonzero(s))])
    weights = np.exp(sets @ log_odds)
    assert np.allclose(span_chances(spans, log_odds), weights @ sets / weights.sum())


def test_prior_odds_are_those_of_the_reading_process():
    random = np.random.default_rng(0)
    opening, going_on = random.dirichlet([1, 1, 1], 5), random.random((5, 2))
    hazards = Hazards(np.log(opening), np.log(going_on), np.log(1 - going_on))
    with_entity = opening[1, 2] * going_on[2, 1] * going_on[3, 1] * (1 - going_on[4, 1])
    odds = np.exp(hazards.log_odds(Ranges(*np.array([[1], [4], [1]]))))
    assert odds == pytest.approx([with_entity / opening[1:4, 0].prod()])


def test_rates_follow_plentiful_evidence_and_distrust_scarce():
    groups = np.repeat([0, 1, 2], [1000, 1000, 1])
    outcomes = np.concatenate([np.arange(1000) < 100, np.arange(1000) < 500, [1]]).astype(int)
    choice = Choice(np.ones((2, 2001)), [groups * 0, groups], outcomes)
    chances = np.exp(choice.log_chances(np.ones(2001)))
    assert chances[[0, 1000]] == pytest.approx([0.1, 0.5], abs=0.01)
    assert 0.3 < chances[2000] < 0.8
