import random

import numpy as np
import pytest

from nerkit.scoring import score
from nerkit_tools.bootstrap import intervals, paired
from nerkit_tools.sample import sample_corpus, sample_gold

GOLD = [document.annotations["gold"] for document in sample_gold()]
NOISY = [max(document.annotations.items())[1] for document in sample_corpus()]


@pytest.mark.parametrize("metric", ["macro", "micro"])
def test_the_interval_is_that_of_rescoring_resampled_texts(metric):
    chance, pairs = random.Random(0), list(zip(GOLD, NOISY, strict=True))
    resamples = (zip(*chance.choices(pairs, k=60), strict=True) for _ in range(600))
    scores = [score(*resample, metric=metric) for resample in resamples]
    found = intervals(GOLD, NOISY, metric=metric)
    assert found.score.value == pytest.approx(score(GOLD, NOISY, metric=metric).value)
    for interval, values in (
        (found.score, [each.value for each in scores]),
        (found.types["DATE"], [each.types["DATE"].f1 for each in scores]),
    ):
        assert interval[1:] == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=1.2)


def test_pairing_cancels_what_both_systems_share():
    assert paired(GOLD, NOISY, NOISY).score == (0, 0, 0)
    assert paired(GOLD, NOISY, GOLD).score.low > 0


def test_a_type_that_one_system_invents_counts_against_it_alone():
    invented = [{*GOLD[0], (0, 1, "PLACE")}, *GOLD[1:]]
    assert paired(GOLD, GOLD, invented).score.value == score(GOLD, invented).value - 100
