import json
import logging

import pytest
from click.testing import CliRunner

from nerkit.errors import InputError
from nerkit.scoring import score
from nerkit.settings import Settings
from nerkit.training import train
from nerkit_tools.cli import main
from nerkit_tools.experiments.cv import cross_validate
from nerkit_tools.history import History
from nerkit_tools.sample import sample_gold

GOLD = sample_gold()
DICTIONARY = Settings(tagger="dictionary")


class Recording:
    """Trains the dictionary whatever is asked, and is interrupted at call ``stop``."""

    def __init__(self, stop=None):
        self.calls, self.stop = [], stop

    def __call__(self, documents, settings):
        self.calls.append(settings)
        if len(self.calls) == self.stop:
            raise KeyboardInterrupt
        return train(documents, DICTIONARY)


def test_the_score_is_that_of_training_each_fold_by_hand():
    result = cross_validate(GOLD, DICTIONARY, folds=3)
    home = {text.id: text.fold for text in result.texts}
    models = [train([d for d in GOLD if home[d.id] != fold], DICTIONARY) for fold in range(3)]
    predicted = [models[home[d.id]].predict([d.text])[0] for d in GOLD]
    assert result.score == score([d.annotations["gold"] for d in GOLD], predicted)
    assert 0 < result.interval.low < result.score.value < result.interval.high


def test_the_metric_comes_from_the_profile():
    result = cross_validate(GOLD, DICTIONARY.changed(profile={"metric": "micro"}))
    assert result.run.score.value == result.score.micro != result.score.macro


def test_an_interrupted_run_resumes_at_the_next_fold(tmp_path):
    history, second = History(tmp_path), Recording()
    with pytest.raises(KeyboardInterrupt):
        cross_validate(GOLD, history=history, trainer=Recording(stop=3))
    assert [run.status for run in history.runs()] == ["unfinished"]
    resumed = cross_validate(GOLD, history=history, trainer=second)
    assert len(second.calls) == 3
    assert [run.status for run in history.runs()] == ["finished"]
    assert resumed.texts == cross_validate(GOLD, DICTIONARY).texts


@pytest.mark.parametrize(("documents", "seed"), [(GOLD, 1), (GOLD[:-1], 0)])
def test_another_experiment_does_not_resume_it(tmp_path, documents, seed):
    history, second = History(tmp_path), Recording()
    with pytest.raises(KeyboardInterrupt):
        cross_validate(GOLD, history=history, trainer=Recording(stop=3))
    cross_validate(documents, Settings(seed=seed), history=history, trainer=second)
    assert len(second.calls) == 5


def test_a_run_that_is_still_going_is_not_taken_over(tmp_path):
    history = History(tmp_path)

    def starts_a_twin(documents, settings):
        if len(history.runs()) == 1:
            cross_validate(GOLD, DICTIONARY, history=history)
        return train(documents, settings)

    cross_validate(GOLD, DICTIONARY, history=history, trainer=starts_a_twin)
    assert [len(history.texts(run.id)) for run in history.runs()] == [60, 60]


@pytest.mark.parametrize(
    ("documents", "folds", "limit"), [(GOLD, 2, 10), (GOLD, 9, 10), (None, 3, 3)]
)
def test_the_default_time_fits_the_whole_run(documents, folds, limit):
    trainer = Recording()
    cross_validate(documents, folds=folds, trainer=trainer)
    assert 0.7 * limit < sum(settings.minutes for settings in trainer.calls) < limit
    assert {settings.download for settings in trainer.calls} == {documents is not None}


def test_it_says_the_time_first_and_which_tagger_ran(caplog):
    caplog.set_level(logging.INFO, "nerkit_tools")
    result = cross_validate(GOLD, Settings(minutes=4), trainer=Recording())
    assert "about 20.0 min at most" in caplog.messages[0]
    assert result.run.label == "dictionary"


def test_included_texts_are_not_scored(tmp_path):
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora" / "extra.json").write_text(json.dumps([[GOLD[7].text, {"a": []}]]))
    with pytest.raises(InputError, match="1 of the texts to score"):
        cross_validate(GOLD, DICTIONARY.changed(include=str(tmp_path)))


def test_cv_runs_and_export_from_the_command_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def nerkit(*arguments):
        return json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)

    assert nerkit("runs") == []
    assert list(tmp_path.iterdir()) == []
    result = nerkit("cv", "--tagger", "dictionary")
    (run,) = nerkit("runs")
    assert (run["id"], run["score"], len(result["folds"])) == (1, result["score"], 3)
    assert run["peak_memory"] > 10**7
    assert nerkit("runs", "1", "-o", "predicted.json") == run
    records = json.loads((tmp_path / "predicted.json").read_bytes())
    predicted = sum(counts["predicted"] for counts in result["types"].values())
    assert sum(len(record["entities"]) for record in records) == predicted
