"""The neural taggers from corpus to saved model, on a toy language and a tiny random encoder."""

import json
import random
import time

import pytest

import nerkit
from nerkit import Document, NerkitError, Settings, Span, score
from nerkit.taggers.bilstm import warm_start
from nerkit.taggers.transformer.remote import RemoteEncoder
from tiny_encoders import make_bert, repack

PHRASES = {
    "PERSON": [f"{a} {b}" for a in ("Анна", "Олег", "Вера") for b in ("Ким", "Ли", "Цой", "Пак")],
    "DATE": [f"{day} {month}" for day in (3, 17, 28) for month in ("мая", "июня")],
    None: "сказал что вчера дом был там и снова здесь .".split(),
}
AWKWARD = ["", " \r\n", "😀", "дом был там", "😀 Анна Ким\r\nсказал", "там " * 700 + "Олег Ли там"]


def document(seed):
    chance, text, spans = random.Random(seed), "", set()
    for kind in chance.choices(list(PHRASES), [1, 1, 5], k=30):
        phrase = chance.choice(PHRASES[kind])
        if kind:
            spans.add(Span(len(text), len(text) + len(phrase), kind))
        text += phrase + " "
    return Document(str(seed), text, {"model": frozenset(spans)})


CORPUS, TEST = [document(seed) for seed in range(30)], [document(seed) for seed in range(30, 40)]
TEXTS = [document.text for document in TEST]


def result(model):
    return score([document.annotations["model"] for document in TEST], model.predict(TEXTS)).value


@pytest.fixture(scope="module")
def embeddings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    repack(folder, make_bert(folder, TEXTS).state_dict(), folder / "embeddings")
    return folder / "embeddings"


@pytest.fixture(scope="module")
def settings(embeddings):
    return Settings().changed(
        embeddings=str(embeddings),
        download=False,
        bilstm={"hidden": 16, "epochs": 5, "learning_rate": 0.01},
        transformer={"steps": 200, "learning_rate": 0.004, "batch_subwords": 128},
    )


@pytest.fixture(scope="module", params=["bilstm-crf", "transformer", "best"])
def model(request, settings):
    return nerkit.train(CORPUS, settings.changed(tagger=request.param))


def test_it_learns_and_says_what_ran(model):
    assert result(model) > 90
    asked = model.settings.tagger
    assert model.summary.tagger == {"best": "bilstm-crf+transformer"}.get(asked, asked)
    assert (model.summary.encoder is None) == (asked == "bilstm-crf")
    assert model.summary.fallbacks == []


def test_awkward_texts_each_get_their_own_answer(model):
    assert model.predict([]) == []
    assert model.predict(["", ""]) == [[], []]
    found = model.predict(AWKWARD)
    names = [[text[e.start : e.end] for e in entities] for text, entities in zip(AWKWARD, found)]
    assert names[:-1] == [[], [], [], [], ["Анна Ким"]]
    assert names[-1][-1] == "Олег Ли"
    assert all(0 < entity.confidence <= 1 for entities in found for entity in entities)


def test_a_saved_model_predicts_the_same(model, tmp_path):
    model.save(tmp_path / "model")
    assert {path.suffix for path in (tmp_path / "model").iterdir()} <= {
        ".json",
        ".npy",
        ".npz",
        ".txt",
    }
    for loaded, trained in zip(
        nerkit.load(tmp_path / "model").predict(TEXTS), model.predict(TEXTS)
    ):
        assert [entity.span for entity in loaded] == [entity.span for entity in trained]
        assert [e.confidence for e in loaded] == pytest.approx(
            [e.confidence for e in trained], abs=0.1
        )


def test_a_seed_repeats_exactly(model):
    if model.settings.tagger == "bilstm-crf":
        assert nerkit.train(CORPUS, model.settings).predict(TEXTS) == model.predict(TEXTS)
    else:  # the probe may pick another kernel, which rounds otherwise
        assert result(nerkit.train(CORPUS, model.settings)) == pytest.approx(result(model), abs=3)


def test_training_starts_from_included_weights_and_lists(settings, tmp_path):
    settings = settings.changed(tagger="bilstm-crf")
    nerkit.train(CORPUS, settings).save(tmp_path / "home")
    warm_start.export(tmp_path / "home", tmp_path / "include" / "model")
    (tmp_path / "include" / "wordlists").mkdir()
    (tmp_path / "include" / "wordlists" / "names.txt").write_text("Анна\n\nВера Ли\n", "utf-8")
    barely = settings.changed(bilstm={"epochs": 1, "learning_rate": 1e-4})
    warm = nerkit.train(CORPUS[:2], barely.changed(include=str(tmp_path / "include")))
    assert result(nerkit.train(CORPUS[:2], barely)) < 50 < 90 < result(warm)
    assert any(name.startswith("list names") for name in warm.tagger.featurizer.numbers)
    assert len(warm.seen) == len(CORPUS)


@pytest.fixture
def dying_at(monkeypatch):
    def arrange(fatal):
        start = RemoteEncoder.start

        def sabotaged(self, method, *arguments):
            if method == fatal:
                self._child._process.kill()
            start(self, method, *arguments)

        monkeypatch.setattr(RemoteEncoder, "start", sabotaged)

    return arrange


@pytest.mark.parametrize(
    ("tagger", "step"),
    [("best", "tune"), ("best", "read"), ("transformer", "load"), ("transformer", "read")],
)
def test_in_the_zip_a_dead_encoder_costs_little_and_is_reported(settings, dying_at, tagger, step):
    dying_at(step)
    settings = settings.changed(tagger=tagger, encoder=f"{settings.embeddings}/ruBert-base")
    model = nerkit.train(CORPUS, settings, in_zip=True)
    assert result(model) > 80
    assert "signal 9" in model.summary.fallbacks[0]


def test_outside_the_zip_a_named_tagger_never_falls_back(settings, dying_at, tmp_path):
    settings = settings.changed(tagger="transformer")
    with pytest.raises(NerkitError, match="no encoder found"):
        nerkit.train(CORPUS, settings.changed(embeddings=str(tmp_path)))
    dying_at("load")
    with pytest.raises(NerkitError, match="its process died"):
        nerkit.train(CORPUS, settings)


def test_a_deadline_that_has_passed_still_gives_an_answer(settings):
    model = nerkit.train(CORPUS, settings, started=time.monotonic() - 3600, in_zip=True)
    assert model.summary.tagger == "dictionary"
    assert model.summary.fallbacks
    assert result(model) > 50


def test_spans_off_token_boundaries_are_counted(settings, caplog):
    slipped = Document("x", "Анна Ким там", {"model": frozenset([Span(1, 8, "PERSON")])})
    nerkit.train([slipped], settings.changed(tagger="bilstm-crf", bilstm={"epochs": 1}))
    assert "1 training spans did not fall on token boundaries" in caplog.text


def test_a_model_replaces_only_a_model_and_a_bad_one_is_named(tmp_path):
    model = nerkit.train(CORPUS, Settings(tagger="dictionary"))
    (tmp_path / "notes.txt").touch()
    with pytest.raises(NerkitError, match="is not a model"):
        model.save(tmp_path)
    folder = tmp_path / "model"
    for _ in range(2):
        model.save(folder)
    (folder / "dictionary.json").write_text("{")
    with pytest.raises(NerkitError, match="damaged"):
        nerkit.load(folder)
    (folder / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(NerkitError, match="newer"):
        nerkit.load(folder)
