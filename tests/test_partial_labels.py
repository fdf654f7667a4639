import dataclasses
import json

import pytest

import nerkit
from nerkit import Document, Settings, Span, included
from nerkit.formats import write_corpus
from nerkit.labelling import Labelling
from test_training import CORPUS, TEST, TEXTS
from tiny_encoders import make_bert


def without_dates(document, types):
    spans = frozenset(span for span in document.annotations["model"] if span.type != "DATE")
    return dataclasses.replace(document, annotations={"model": spans}, types=types)


@pytest.mark.parametrize(("tagger", "whole"), [("bilstm-crf", 6), ("transformer", 12)])
def test_a_type_that_nobody_looked_for_is_not_taught_as_absent(tagger, whole, tmp_path):
    make_bert(tmp_path, [document.text for document in CORPUS], layers=2)
    settings = Settings(tagger=tagger, encoder=str(tmp_path)).changed(
        bilstm={"hidden": 16, "learning_rate": 0.01, "epochs": 8},
        transformer={"steps": 300, "learning_rate": 0.003, "batch_subwords": 256},
    )
    recalls = []
    for types in (None, frozenset(["PERSON"])):
        corpus = CORPUS[:whole] + [without_dates(document, types) for document in CORPUS[whole:]]
        found = nerkit.train(corpus, settings).predict(TEXTS)
        recalls.append(
            nerkit.score([d.annotations["model"] for d in TEST], found).types["DATE"].recall
        )
    assert recalls[0] < 50 < 90 < recalls[1]


def test_a_brat_folder_or_a_record_says_what_it_was_annotated_for(tmp_path):
    write_corpus(CORPUS[:2], tmp_path / "corpus" / "all")
    write_corpus([without_dates(CORPUS[2], None)], tmp_path / "corpus" / "people")
    documents = nerkit.read_corpus(tmp_path / "corpus")
    assert [document.types for document in documents] == [None, None, {"PERSON"}]
    write_corpus(documents, tmp_path / "corpus.json")
    assert nerkit.read_corpus(tmp_path / "corpus.json") == documents


def test_an_included_corpus_teaches_only_the_types_that_it_was_annotated_for(tmp_path):
    (tmp_path / "corpora").mkdir()
    corpora = {
        "declared": [CORPUS[1], without_dates(CORPUS[2], frozenset(["PERSON"]))],
        "never-marked": [without_dates(CORPUS[3], None)],
    }
    for name, corpus in corpora.items():
        records = json.dumps(list(map(included.as_record, corpus)))
        (tmp_path / "corpora" / f"{name}.json").write_text(records)
    data = Labelling(CORPUS[:1], Settings(include=str(tmp_path))).data
    assert [text.covers("DATE") for text in data.labelled] == [True, True, False, False]
    assert all(text.covers("PERSON") for text in data.labelled)


def test_letters_are_one_type_to_a_tagger():
    labelled = [
        Document(kind, "Ana Gil", {"model": frozenset([Span(0, 7, kind)])})
        for kind in ("AA", "BB", "CC")
    ]
    (found,) = nerkit.train(labelled, Settings(tagger="dictionary")).predict(["Ana Gil"])
    assert [entity.type for entity in found] == ["PARTY"]
