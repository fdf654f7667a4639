import dataclasses
import time
from pathlib import Path

import pytest

from nerkit import NerkitError, Settings
from nerkit.clock import Deadline
from nerkit.coding.model import load
from nerkit.coding.scoring import mean_average_precision
from nerkit.coding.training import train
from nerkit.coding.windows.fitting import WindowFitter
from nerkit.coding.windows.plan import choose_plan
from nerkit.taggers.transformer.packs import SplitTexts
from nerkit.taggers.transformer.plan import Speed, Workload
from nerkit.text.indexed import IndexedTexts
from tiny_encoders import make_bert
from toy_reports import TEST, TRAINING, TUMOURS


def by_tumour(document):
    codes = frozenset(code[:4] for code in document.codes)
    return dataclasses.replace(document, codes=codes, mentions=None)


DOCUMENTS = list(map(by_tumour, TRAINING))
TEXTS, GOLD = [each.text for each in TEST], [by_tumour(each).codes for each in TEST]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    make_bert(folder, [each.text.replace(".", " ") for each in TRAINING])
    coding = {"model": "transformer", "window": 32, "overlap": 8}
    return Settings(encoder=str(folder)).changed(coding=coding, transformer={"steps": 30})


@pytest.fixture(scope="module")
def model(settings):
    return train(DOCUMENTS, settings)


def ranked(found):
    return [[suggestion.code for suggestion in own] for own in found]


def test_it_learns_and_survives_saving(model, tmp_path):
    found = model.coder.suggest([*TEXTS, "", "😀"])
    assert mean_average_precision(GOLD, ranked(found[:-2])) > 0.95
    assert found[-2] == []
    model.save(tmp_path / "model")
    assert ranked(load(tmp_path / "model").coder.suggest(TEXTS)) == ranked(found[:-2])


def test_the_end_of_a_long_document_counts_and_is_the_passage(model):
    for code, name in TUMOURS.items():
        text = "No fuma. Sigue en control. " * 60 + f"La biopsia muestra {name}. No fuma."
        first = model.coder.suggest([text])[0][0]
        assert (first.code, text[first.start : first.end]) == (code, f"La biopsia muestra {name}.")


def test_windows_have_the_size_and_overlap_that_were_asked_for(model):
    split = SplitTexts(IndexedTexts.of(["dolor " * 300]), model.coder.stack.subwords)
    windows = model.coder.windows(split)
    assert 28 <= max(windows.stops - windows.starts) <= 32
    assert set(windows.stops[:-1] - windows.starts[1:]) == {8}


def test_a_checkpoint_that_is_worse_on_held_out_documents_is_not_kept(settings):
    ruinous = settings.changed(transformer={"learning_rate": 0.1, "steps": 60})
    held_out = list(map(by_tumour, TEST))
    fitter = WindowFitter(DOCUMENTS, held_out, Path(settings.encoder), ruinous, Deadline.after(60))
    assert mean_average_precision(GOLD, ranked(fitter.fit().suggest(TEXTS))) > 0.95


def test_best_adds_the_transformer_only_when_an_encoder_is_given(settings):
    best = settings.changed(coding={"model": "best"}, transformer={"steps": 3})
    assert train(DOCUMENTS, best).coder.name == "combined"
    assert train(DOCUMENTS, Settings()).coder.name == "linear"


def test_no_time_is_an_error_and_not_an_untrained_model(settings):
    with pytest.raises(NerkitError, match="time ran out"):
        train(DOCUMENTS, settings, started=time.monotonic() - 3600)


def test_more_time_reads_and_tunes_more_layers():
    plans = [
        choose_plan(
            Settings().transformer, Speed(5e-5, 3e-4), Workload(12, 10**6, 6e5, 10**5, time)
        )
        for time in (10, 600, 1500, 10**5)
    ]
    assert [(plan.depth, plan.tuned) for plan in plans] == [(1, 1), (6, 2), (12, 2), (12, 8)]
