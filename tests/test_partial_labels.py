import dataclasses

import nerkit
from nerkit import Document, Settings, Span
from nerkit.formats import write_corpus
from test_training import CORPUS, TEST, TEXTS


def without_dates(document, types):
    spans = frozenset(span for span in document.annotations["model"] if span.type != "DATE")
    return dataclasses.replace(document, annotations={"model": spans}, types=types)


def test_a_type_that_nobody_looked_for_is_not_taught_as_absent():
    settings = Settings(tagger="bilstm-crf").changed(
        bilstm={"hidden": 16, "learning_rate": 0.01, "epochs": 8}
    )
    recalls = []
    for types in (None, frozenset(["PERSON"])):
        corpus = CORPUS[:6] + [without_dates(document, types) for document in CORPUS[6:]]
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


def test_letters_are_one_type_to_a_tagger():
    labelled = [
        Document(kind, "Ana Gil", {"model": frozenset([Span(0, 7, kind)])})
        for kind in ("AA", "BB", "CC")
    ]
    (found,) = nerkit.train(labelled, Settings(tagger="dictionary")).predict(["Ana Gil"])
    assert [entity.type for entity in found] == ["PARTY"]
