import numpy as np

from nerkit.text.spans import Span
from nerkit_tools.experiments.significance import System, difference

TYPES = ("PERSON", "ORGANIZATION", "DATE")


def simulated(chance, error_rates, texts=99):
    """Gold, and predictions for each error rate. Texts differ in size and in difficulty."""
    sizes = chance.integers(2, 12, texts)
    gold = [[Span(2 * at, 2 * at + 1, TYPES[at % 3]) for at in range(size)] for size in sizes]
    hardness = chance.uniform(0.2, 1.8, texts)

    def predictions(rate):
        return [
            [s._replace(end=s.end + int(chance.random() < rate * hard)) for s in spans]
            for spans, hard in zip(gold, hardness, strict=True)
        ]

    return gold, [predictions(rate) for rate in error_rates]


def test_equal_systems_are_called_different_about_one_time_in_twenty():
    chance, calls = np.random.default_rng(0), 0
    for _ in range(300):
        gold, runs = simulated(chance, [0.15, 0.15])
        calls += difference(gold, *(System([run]) for run in runs)).verdict != "unclear"
    assert 0.025 <= calls / 300 <= 0.08


def test_a_real_gain_is_found_in_the_right_direction():
    gold, (weak, strong) = simulated(np.random.default_rng(0), [0.2, 0.1])
    assert difference(gold, System([weak]), System([strong])).verdict == "better"
    assert difference(gold, System([strong]), System([weak])).verdict == "worse"


def test_repeats_expose_an_unstable_tagger_that_the_texts_alone_would_pass():
    gold, runs = simulated(np.random.default_rng(0), [0.1, 0.2, 0.3, 0.06, 0.16, 0.26], 600)
    found = difference(gold, System(runs[:3]), System(runs[3:]))
    assert found.texts_only.low > 0
    assert found.verdict == "unclear"


def test_repeats_of_a_stable_tagger_narrow_the_interval():
    gold, runs = simulated(np.random.default_rng(0), [0.15] * 8)
    one = difference(gold, System(runs[:1]), System(runs[4:5])).score
    four = difference(gold, System(runs[:4]), System(runs[4:])).score
    assert four.high - four.low < 0.75 * (one.high - one.low)


def test_one_seed_cannot_prove_a_gain_that_another_seed_could_undo():
    gold, (run,) = simulated(np.random.default_rng(0), [0.15], 1000)
    mended = gold[:20] + run[20:]
    found = difference(gold, System([run]), System([mended]))
    assert found.texts_only.low > 0
    assert found.verdict == "unclear"
    assert difference(gold, System([run], False), System([mended], False)).verdict == "better"
