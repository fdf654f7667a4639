import functools
import json
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier

from nerkit import NerkitError, Settings
from nerkit.clock import Deadline
from nerkit.coding.classical import baselines, fit_classical, fitting, ridge
from nerkit.coding.classical.arrays import unit_rows
from nerkit.coding.classical.clues import find_clues
from nerkit.coding.classical.scorers import NEIGHBOURS, Neighbours
from nerkit.coding.classical.terms import Analyser
from nerkit.coding.coder import CLASSICAL
from nerkit.coding.documents import CodedDocument
from nerkit.coding.folding import fold
from nerkit.coding.model import load
from nerkit.coding.scoring import mean_average_precision
from nerkit.coding.splitting import folds
from nerkit.coding.training import train
from nerkit.settings.coding import CodingSettings
from nerkit_tools.coding import sample
from nerkit_tools.coding.corpus import read_coded

FIXTURES = Path(__file__).parent / "fixtures"
STRATEGIES = ("one-vs-rest", "powerset")


@functools.cache
def laws(name="laws"):
    return read_coded(Path(sample.__file__).with_name(f"{name}.csv"))


def settings(**coding):
    return Settings().changed(coding={"model": "linear", **coding})


def coded(*pairs):
    return [
        CodedDocument(str(at), text, frozenset(codes.split()))
        for at, (text, codes) in enumerate(pairs)
    ]


def test_folding_keeps_letters_apart_and_joins_their_spellings():
    same = [("ΝΟΜΟΣ", "νόμος"), ("ΠΡΟΪΟΝ", "προϊόν"), ("Ёлка", "елка"), ("за́мок", "замок")]
    same += [
        ("PINGÜINO", "pinguino"),
        ("an\u0303o", "AÑO"),
        ("мои\u0306", "МОЙ"),
        ("ﬁ\xadn", "fin"),
    ]
    assert all(fold(one) == fold(other) for one, other in same)
    assert fold("año") != fold("ano") and fold("мой") != fold("мои")
    assert fold("Νόμος", strip_accents=False) == "νόμοσ"
    assert fold("Νόμος", lowercase=False) == "Νομος"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Ο ΦΟΡΟΣ ΤΗΣ γης δεν είναι από", {"φοροσ", "γησ", "δεν"}),
        ("El tumor está sin cambio según él", {"tumor", "sin", "cambio"}),
        ("Её суд ещё не был в Москве", {"суд", "не", "москве"}),
    ],
)
def test_stop_words_go_by_the_language_and_spare_negations(text, left):
    def words(**changes):
        terms = Analyser.fit([text], CodingSettings(**changes))(text)
        return {fold(term) for term in terms if " " not in term}

    assert words() == words(lowercase=False, strip_accents=False) == left
    assert words(stop_words="none") == set(fold(text).split())


@pytest.fixture(scope="module")
def problem():
    chance = np.random.default_rng(0)
    dense = chance.random((90, 30)) * (chance.random((90, 30)) < 0.4)
    targets = (dense[:, :3] + 0.3 * chance.random((90, 3)) > 0.35).astype(np.float32)
    features = unit_rows(sparse.csr_matrix(dense), np.ones(30))
    return features[:70], sparse.csr_matrix(targets[:70]), features[70:]


def test_a_clues_strength_is_that_of_the_g_test(problem):
    features, targets, _ = problem
    clues = find_clues(features.sign(), targets, 5)
    assert clues.toarray().argmax(axis=1).tolist() == [0, 1, 2]
    has, right = features.toarray() > 0, targets.toarray() > 0
    for code, term in zip(*clues.nonzero(), strict=True):
        table = np.bincount(2 * has[:, term] + right[:, code], minlength=4).reshape(2, 2)
        ratio = chi2_contingency(table, correction=False, lambda_="log-likelihood")[0]
        assert 2 * clues[code, term] ** 2 == pytest.approx(ratio, rel=1e-4)


@pytest.mark.parametrize("exact", [True, False])
def test_both_ridge_solvers_agree_with_scikit_learn(problem, exact, monkeypatch):
    features, targets, _ = problem
    monkeypatch.setattr(ridge, "_KERNEL_DOCUMENTS", 100 * exact)
    weights, shares = ridge.broad(features, targets, Deadline.after(1000))
    peer = Ridge(0.3, fit_intercept=False).fit(features.toarray(), targets.toarray() - shares)
    assert pytest.approx(peer.coef_, abs=1e-3) == weights.toarray().T


@pytest.mark.parametrize(
    ("name", "strategy"),
    [*product(["naive-bayes", "tree", "forest", "bagging"], STRATEGIES), ("linear", "powerset")],
)
@pytest.mark.parametrize("codes", [1, 3])
def test_the_arrays_answer_as_scikit_learn_does(problem, name, strategy, codes, monkeypatch):
    (features, targets, unseen), fitted, fit = problem, [], baselines._fitted
    targets = targets[:, :codes]

    def remembering(name, seed, own, classes):
        columns = {tuple(column): at for at, column in enumerate(features.toarray().T)}
        terms = [columns[tuple(column)] for column in own.toarray().T]
        model = fit(name, seed, own, classes)
        fitted.append((classes, model.predict_proba(unseen[:, terms])))
        return model

    monkeypatch.setattr(baselines, "_fitted", remembering)
    arguments = (name, features, targets, find_clues(features.sign(), targets, 20), 0)
    if strategy == "powerset":
        scorer, _ = baselines.powerset(*arguments)
        expected = fitted[0][1]
    else:
        scorer = baselines.one_vs_rest(*arguments, Deadline.after(1000))
        by_code = {tuple(classes): chances[:, 1] for classes, chances in fitted}
        expected = np.column_stack([by_code[tuple(own)] for own in targets.toarray().T > 0])
    assert scorer.chances(unseen) == pytest.approx(expected, abs=1e-4)


def test_neighbours_vote_as_in_scikit_learn(problem):
    features, targets, unseen = problem
    peer = KNeighborsClassifier(NEIGHBOURS, metric="cosine", weights=lambda far: 1 - far)
    expected = peer.fit(features, targets.toarray()).predict_proba(unseen)
    found = Neighbours(features.T.tocsr(), targets).chances(unseen)
    assert found == pytest.approx(np.column_stack([own[:, 1] for own in expected]), abs=1e-4)


@pytest.mark.parametrize("name", CLASSICAL)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_model_learns_greek_and_is_saved_whole(name, strategy, tmp_path, monkeypatch):
    monkeypatch.setitem(fitting._HELD_OUT, False, 5)  # one fold, since forests are slow to grow
    model = train(laws(), settings(model=name, strategy=strategy))
    texts, gold = zip(*((law.text, law.codes) for law in laws("new")), strict=True)
    rankings = model.rank(texts)
    found = mean_average_precision(gold, [[each.code for each in own] for own in rankings])
    # A random order of the eight subjects gives about 0.37.
    assert found > (0.9 if (name, strategy) == ("linear", "one-vs-rest") else 0.45)
    for text, own in zip(texts, rankings, strict=True):
        assert [each.score for each in own] == sorted((each.score for each in own), reverse=True)
        assert all(0 < each.score <= 1 and text[each.start : each.end] for each in own)
    model.save(tmp_path / "model")
    assert load(tmp_path / "model").rank(texts) == rankings
    assert (tmp_path / "model").stat().st_mode & 0o777 == 0o700


@pytest.mark.parametrize("name", ["linear", "naive-bayes", "knn", "tree"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_smallest_corpora(name, strategy):
    chosen = settings(model=name, strategy=strategy)
    for pairs in (
        [("tax law", "1")],
        [("tax law", "1"), ("tax rate", "1")],
        [("tax law", "1"), ("", "2"), ("...", ""), ("tax law", "1")],
    ):
        first, blank, unknown = train(coded(*pairs), chosen).rank(["tax law", " ", "zzz \ud83d"])
        assert first[0].code == "1" and blank == []
        assert all(0 < each.score <= 1 for each in unknown)


def test_a_description_finds_an_unseen_code_and_its_passage():
    code_list = {code: () for law in laws() for code in law.codes}
    code_list["X1"] = ("Ραδιοφωνικές συχνότητες",)
    text = "Ο νόμος ισχύει αμέσως. Οι ΡΑΔΙΟΦΩΝΙΚΕΣ ΣΥΧΝΟΤΗΤΕΣ δημοπρατούνται. Τέλος."
    best = train(laws(), settings(), code_list=code_list).rank([text])[0][0]
    assert (best.code, text[best.start : best.end]) == ("X1", text[23:-7])


def test_filters_the_list_and_spellings(caplog):
    documents = coded(
        *[("tax law", "all Tax"), ("farm law", "all farm")] * 3, ("x", "all TAX rare")
    )

    def codes(code_list=None, **coding):
        model = train(documents, settings(**coding), code_list=code_list)
        return {each.code for each in model.rank(["all tax law"])[0]}

    assert codes() == {"all", "Tax", "farm", "rare"}
    assert codes(min_documents=2, max_share=0.9) == {"Tax", "farm"}
    assert codes({"tax": (), "all": ()}, max_share=0.9) == {"tax"}
    assert "the list lacks them: 2" in caplog.text
    with pytest.raises(NerkitError, match="no code is left"):
        codes(min_documents=99)


def test_out_of_time_the_codes_go_by_frequency(caplog):
    coder = fit_classical(laws(), settings(model="forest"), deadline=Deadline.after(-1))
    best = coder.suggest(["κείμενο"])[0][0]
    assert best.score == pytest.approx(np.mean([best.code in law.codes for law in laws()]))
    assert "time ran out" in caplog.text


def test_folds_keep_copies_together_whatever_the_order():
    documents = coded(*((law.text, "a") for law in laws()), *((w.text + " ", "a") for w in laws()))
    parts = [sorted(d.id for d in held_out) for _, held_out in folds(documents, 5, 0)]
    assert sorted(name for part in parts for name in part) == sorted(d.id for d in documents)
    assert all(str((int(name) + 32) % 64) in part for part in parts for name in part)
    random.Random(0).shuffle(documents)
    assert [sorted(d.id for d in held_out) for _, held_out in folds(documents, 5, 0)] == parts


@pytest.mark.parametrize("name", ["linear", "naive-bayes", "naive-bayes-powerset", "knn", "tree"])
def test_a_model_of_format_1_gives_the_answers_that_it_gave(name):
    """The fixtures were trained on the sample. Add to them, but never redo them."""
    expected = json.loads((FIXTURES / "expected-1.json").read_bytes())
    found = load(FIXTURES / f"{name}-1").assign(expected["texts"])
    assert any(found)
    for own, wanted in zip(found, expected[name], strict=True):
        assert list(map(list, own)) == [pytest.approx(each, abs=1e-4) for each in wanted]
