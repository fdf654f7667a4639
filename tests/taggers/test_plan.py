import pytest

from nerkit.settings.taggers import TransformerSettings
from nerkit.taggers.transformer.plan import Plan, Speed, Workload, choose_plan

SLOW = Speed(6e-5, 3.5e-4)


def plan(seconds, *, stacked=False, layers=12, **settings):
    work = Workload(layers, 370_000, 200_000, 50_000, seconds)
    return choose_plan(TransformerSettings(**settings), SLOW, work, stacked)


@pytest.mark.parametrize("stacked", [False, True])
@pytest.mark.parametrize("layers", [1, 3, 12, 24])
def test_more_time_never_means_fewer_layers(layers, stacked):
    plans = [plan(seconds, stacked=stacked, layers=layers) for seconds in range(60, 9000, 60)]
    for name in ("depth", "read"):
        assert [getattr(p, name) for p in plans] == sorted(getattr(p, name) for p in plans)
    assert all(0 <= p.frozen <= p.depth <= layers and (p.tuned or stacked) for p in plans)
    assert plans[-1].depth == layers


def test_beside_the_bilstm_a_short_budget_goes_to_reading_alone():
    assert plan(400, stacked=True).tuned == 0 < plan(1500, stacked=True).tuned


def test_fixed_steps_and_layers_ignore_the_clock():
    assert plan(10, steps=5) == plan(10_000, steps=5)
    assert plan(10, layers=12, frozen_layers=0, steps=5) == Plan(0, 12, unpooled=6)


@pytest.mark.parametrize("stacked", [False, True])
def test_a_small_corpus_leaves_time_for_a_larger_test_set(stacked):
    work = Workload(12, 20_000, 11_000, 100_000, 150)
    chosen = choose_plan(TransformerSettings(), SLOW, work, stacked)
    assert chosen.prediction_seconds(SLOW, work) < 0.8 * work.seconds
