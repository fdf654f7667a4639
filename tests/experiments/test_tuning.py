import functools
import json
import time
import zipfile

import pytest
from click.testing import CliRunner
from optuna.distributions import FloatDistribution

from nerkit.errors import InputError
from nerkit.formats import write_corpus
from nerkit.settings import Settings
from nerkit_tools.cli import main
from nerkit_tools.experiments import tuning
from nerkit_tools.history import History
from nerkit_tools.sample import sample_gold
from toy_trainers import best_at_half_dropout

GOLD = sample_gold()
START = Settings().changed(bilstm={"dropout": 0.05})  # outside the space, as a user's may be
SPACE = {"bilstm.dropout": FloatDistribution(0.1, 0.9)}
tune = functools.partial(tuning.tune, GOLD, space=SPACE, trainer=best_at_half_dropout)


def test_it_finds_the_best_value_and_prunes_the_weak():
    result = tune(START, trials=20)
    assert result.values["bilstm.dropout"] == pytest.approx(0.5, abs=0.05)
    assert result.starting_score < 75 and result.score > 95
    assert result.pruned > 0 and result.complete + result.pruned == 20


def test_an_interrupted_search_goes_on_at_the_next_fold(tmp_path):
    history, calls = History(tmp_path), []

    def trainer(documents, settings):
        calls.append(settings.bilstm.dropout)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return best_at_half_dropout(documents, settings)

    with pytest.raises(KeyboardInterrupt):
        tune(START, history=history, trainer=trainer)
    (journal,) = (history.folder / "tuning").glob("*.log")
    journal.write_bytes(journal.read_bytes() + b'{"op_code": 5, "wor')
    result = tune(START, history=history, trainer=trainer, trials=2, minutes=10)
    assert result.complete == 3
    assert calls == [0.05] * 3 + [calls[3]] * 4 + [calls[7]] * 3
    assert calls[3] != calls[7]


def test_using_the_best_values_continues_the_same_search(tmp_path):
    first = tune(START, history=History(tmp_path), trials=3)
    tuned = START.changed(bilstm={"dropout": first.values["bilstm.dropout"]})
    second = tune(tuned, history=History(tmp_path), trials=1)
    assert (second.starting_score, second.complete + second.pruned) == (first.score, 4)


def test_it_ends_within_the_limit():
    def slow(documents, settings):
        time.sleep(0.1)
        return best_at_half_dropout(documents, settings)

    started = time.monotonic()
    result = tune(START, minutes=0.05, fold_minutes=0.02, trainer=slow)
    assert 1.5 < time.monotonic() - started < 3
    assert result.complete >= 1


def test_the_dictionary_has_nothing_to_tune():
    with pytest.raises(InputError, match="no settings to tune"):
        tuning.tune(GOLD, Settings(tagger="dictionary"))


@pytest.mark.parametrize("contest_folder", [True, False])
def test_pack_uses_the_tuned_settings_and_the_users_others(tmp_path, monkeypatch, contest_folder):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        tuning, "tune", functools.partial(tuning.tune, trainer=best_at_half_dropout)
    )
    write_corpus(GOLD, "corpus.json")
    own = {"seed": 7, "bilstm": {"dropout": 0.0, "epochs": 3}}

    def nerkit(line):
        return CliRunner().invoke(main, line.split(), catch_exceptions=False).stdout

    if contest_folder:
        nerkit("init")
    source = tmp_path / ("resources/settings.json" if contest_folder else "mine.json")
    source.write_text(json.dumps(own))
    option = "" if contest_folder else "--settings mine.json"
    result = json.loads(nerkit(f"tune corpus.json --trials 4 --json {option}"))
    nerkit("pack -o a.zip" + ("" if contest_folder else f" --settings {result['written']}"))
    packed = json.loads(zipfile.ZipFile("a.zip").read("resources/settings.json"))
    assert packed["bilstm"]["dropout"] == result["values"]["bilstm.dropout"] > 0
    assert (packed["seed"], packed["bilstm"]["epochs"], packed["minutes"]) == (7, 3, None)
    assert contest_folder or json.loads(source.read_text()) == own
