import json

import pytest
from click.testing import CliRunner

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats import write_corpus
from nerkit.settings import Settings
from nerkit_tools.cli import main
from nerkit_tools.experiments.comparison import compare_runs
from nerkit_tools.history import History, corpus_hash, score_texts, scored_texts
from nerkit_tools.report.weeks import costs
from nerkit_tools.sample import sample_gold
from toy_trainers import ForgetfulOracle

GOLD = sample_gold()


@pytest.fixture
def history(tmp_path):
    return History(tmp_path)


def record(history, recall, documents=GOLD, skip=0, **changes):
    predicted = ForgetfulOracle(recall).predict([document.text for document in documents])
    labels = [sorted(document.annotations["gold"])[skip:] for document in documents]
    texts = scored_texts(documents, labels, predicted)
    return history.record(
        "cv",
        settings=Settings().changed(**changes).as_dict(),
        code_hash="code",
        corpus_hash=corpus_hash(documents),
        score=score_texts(texts),
        texts=texts,
    ).id


def test_a_gain_on_one_seed_says_so(history):
    result = compare_runs(history, record(history, 0.6), record(history, 0.9, bilstm={"hidden": 9}))
    assert (result.verdict, result.one_seed) == ("better", True)
    assert result.difference.second == pytest.approx(history.run(2).score.value)
    assert any("bilstm.hidden" in note for note in result.notes)
    assert any("rests on one seed" in note for note in result.notes)


def test_two_seeds_of_one_system_are_never_a_gain(history):
    result = compare_runs(history, record(history, 0.6), record(history, 0.9, seed=1))
    assert result.difference.score.excludes_zero
    assert result.verdict == "unclear"


def test_other_seeds_are_used_but_not_reruns_of_one_seed(history):
    first = [record(history, 0.6 + seed / 50, seed=seed) for seed in (0, 0, 1, 2)]
    second = [record(history, 0.9, seed=seed, minutes=3) for seed in (0, 1)]
    result = compare_runs(history, first[0], second[0])
    assert (result.seeds, result.one_seed) == ((3, 2), False)
    scores = [history.run(run).score.value for run in first[1:]]
    assert result.difference.first == pytest.approx(sum(scores) / 3)


def test_a_grown_corpus_is_aligned_on_the_shared_texts_and_the_newer_labels(history):
    result = compare_runs(
        history, record(history, 1, GOLD[:30], skip=1), record(history, 1, GOLD[::-1])
    )
    assert (result.texts, result.difference.first, result.difference.second) == (30, 100, 100)


def test_references_under_different_rules_need_a_gold(history):
    pair = record(history, 1), record(history, 1, skip=1, guidelines={"quotes": True})
    with pytest.raises(InputError, match="--gold"):
        compare_runs(history, *pair)
    assert compare_runs(history, *pair, gold=GOLD).difference.score.value == 0


@pytest.mark.parametrize(("start", "message"), [(30, "share no text"), (27, "needs 10 texts")])
def test_different_corpora_are_refused(history, start, message):
    with pytest.raises(InputError, match=message):
        compare_runs(history, record(history, 1, GOLD[:30]), record(history, 1, GOLD[start:]))


def test_a_run_without_a_score_is_refused(history):
    with pytest.raises(InputError, match="run 2 has no score to compare: it is failed"):
        compare_runs(history, record(history, 1), history.record("check", status="failed").id)


def test_files_of_predictions_on_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(GOLD, "gold.json")
    for recall in (0.5, 0.52, 0.9):
        found = ForgetfulOracle(recall).predict([document.text for document in GOLD])
        documents = [
            Document(d.id, d.text, {"model": frozenset(entity.span for entity in entities)})
            for d, entities in zip(GOLD, found, strict=True)
        ]
        write_corpus(documents, f"{recall}.json")
    arguments = "compare 0.9.json 0.5.json,0.52.json --gold gold.json".split()
    result = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert (result["verdict"], result["seeds"]) == ("worse", [1, 2])
    assert "verdict: B is worse than A" in CliRunner().invoke(main, arguments).stdout


def test_a_run_of_codes_is_neither_compared_nor_held_to_the_contests_limits(history):
    tagging, coding = record(history, 0.6), history.record("codes", seconds=5).id
    with pytest.raises(InputError, match="nerkit codes compare"):
        compare_runs(history, tagging, coding)
    assert costs(history, None, Settings().profile) == []
