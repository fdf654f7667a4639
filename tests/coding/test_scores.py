import random

import numpy as np
import pytest
from sklearn import metrics

from nerkit.coding.documents import Suggestion
from nerkit.coding.scoring import mean_average_precision, score
from nerkit.coding.thresholds import RULES, Threshold, tune
from nerkit_tools.coding.scoring import score_files

CODES = [f"80{number:02}/3" for number in range(12)]


def random_case(seed, fewest=0):
    chance = random.Random(seed)
    gold = [set(chance.sample(CODES[:10], chance.randint(fewest, 4))) for _ in range(25)]
    predicted = []
    for _ in gold:
        codes = chance.sample(CODES[1:], chance.randint(fewest, 8))
        scores = sorted((round(chance.uniform(0.1, 1), 1) for _ in codes), reverse=True)
        predicted.append(dict(zip(codes, scores, strict=True)))
    return gold, predicted


@pytest.mark.parametrize("seed", range(3))
def test_map_and_precision_at_k_agree_with_trectools(seed, tmp_path):
    trectools = pytest.importorskip("trectools")
    gold, predicted = random_case(seed, fewest=1)
    truth = [(f"d{at}", code) for at, codes in enumerate(gold) for code in codes]
    run = [(f"d{at}", c, rank) for at, own in enumerate(predicted) for rank, c in enumerate(own, 1)]
    for name, lines in {
        "qrels": (f"{document} 0 {code} 1" for document, code in truth),
        "run": (f"{document} Q0 {code} {rank} {-rank} x" for document, code, rank in run),
        "gold": (f"{document}\t{code}" for document, code in truth),
        "predicted": (f"{document}\t{code}" for document, code, _ in run),
    }.items():
        (tmp_path / name).write_text("\n".join(lines))
    peer = trectools.TrecEval(
        trectools.TrecRun(str(tmp_path / "run")), trectools.TrecQrel(str(tmp_path / "qrels"))
    )
    ours = score_files(tmp_path / "gold", tmp_path / "predicted")
    assert ours["map"] == pytest.approx(peer.get_map(trec_eval=False))
    for k in (1, 3, 5):
        assert ours[f"precision_at_{k}"] == pytest.approx(peer.get_precision(depth=k))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("average", ["micro", "macro", "weighted"])
def test_the_other_figures_agree_with_scikit_learn(seed, average):
    gold, predicted = random_case(seed)
    right = np.array([[code in own for code in CODES] for own in gold])
    scores = np.array([[own.get(code, 0) for code in CODES] for own in predicted])
    in_gold = right.any(axis=0)
    used = in_gold | scores.any(axis=0)
    expected = metrics.precision_recall_fscore_support(
        right[:, used], scores[:, used] > 0, average=average, zero_division=0
    )[:3]
    area = metrics.roc_auc_score(right[:, in_gold], scores[:, in_gold], average=average)
    ours = score(gold, predicted)
    found = [ours[f"{average}_{name}"] for name in ("precision", "recall", "f1", "roc_auc")]
    assert found == pytest.approx([*expected, area])


def test_map_by_hand():
    assert mean_average_precision([{"a/H", "b", "c"}], [["A/h", "a/H", "x", "b"]]) == pytest.approx(
        (1 + 2 / 3) / 3
    )
    assert mean_average_precision([{"a"}, {"b"}, set()], [["a"], [], ["c"]]) == 0.5


def test_invalid_and_excluded_codes_give_up_their_ranks():
    gold, predicted = [{"a", "b"}, {"b"}], [{"x": 0.9, "B": 0.8, "a": 0.7}, {"b": 0.9}]
    assert score(gold, predicted, valid=["A", "b"])["map"] == 1
    assert score(gold, predicted, exclude=["B"])["map"] == 0.5
    assert score([{"a"}], [{"a": 1}])["macro_roc_auc"] is None


def ranking(own):
    return [Suggestion(code, value, 0, 0) for code, value in own.items()]


def test_each_rule_of_threshold():
    found = ranking({"a": 0.4, "b": 0.2, "c": 0.1})
    kept = {rule: [each.code for each in Threshold(rule, 0.5).cut(found)] for rule in RULES}
    assert kept == {"absolute": [], "relative": ["a", "b"], "first-or-absolute": ["a"]}
    assert not any(Threshold(rule, 0.5).cut([]) for rule in RULES)


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_on_a_grid_beats_the_tuned_one(seed):
    gold, predicted = random_case(seed)
    rankings = list(map(ranking, predicted))

    def f1(threshold):
        sets = [{each.code for each in threshold.cut(own)} for own in rankings]
        right = sum(len(own & truth) for own, truth in zip(sets, gold, strict=True))
        return 2 * right / sum(map(len, [*sets, *gold]))

    best = max(f1(Threshold(rule, step / 100)) for rule in RULES for step in range(101))
    assert f1(tune(rankings, gold)) >= best
