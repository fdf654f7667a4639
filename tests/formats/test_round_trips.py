import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats import FORMATS, read_corpus, write_corpus
from nerkit.text.spans import Span, outermost

DATA = Path(__file__).parents[3] / "shared" / "data"
CORPORA = (
    *("news-ru/train.json", "news-ru/dev.json", "news-ru/dev-brat"),
    *("news-ru/train-simulated-annotators.json", "crowd/annotations.json", "crowd/gold.json"),
    *("names-ru/bsnlp.jsonl", "names-ru/factrueval.jsonl", "meddocan/train", "meddocan/dev"),
    *("cantemist/train", "cantemist/dev1", "cantemist/dev2"),
)
ODD = "aБя1 .#-_|=%/\\\t\n\r\0\x85\xa0\xad\u0301\u2028\ufeff😀"


def through(documents, format):
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(documents, Path(folder, "out"), format=format)
        return read_corpus(Path(folder, "out"), keep_unannotated=True)


def held(documents, format):
    """What the format can hold: CoNLL has one tag for a token."""
    keep = outermost if format.startswith("conll") else list
    return {
        d.id: (d.text, {who: set(keep(spans)) for who, spans in d.annotations.items()})
        for d in documents
    }


@st.composite
def corpora(draw):
    documents = []
    for name in draw(st.sets(st.text("aя1.%/|=", min_size=1, max_size=4), min_size=1, max_size=3)):
        text = draw(st.text(ODD, max_size=25))
        readable = [
            Span(start, end, kind)
            for end in range(len(text) + 1)
            for start in range(end)
            for kind in ("PERSON", "B-ДАТА 5%20")
            if any(character.isalnum() for character in text[start:end])
        ]
        spans = st.frozensets(st.sampled_from(readable), max_size=4) if readable else st.just(())
        annotations = {who: frozenset(draw(spans)) for who in ("7", "../Аня <b>")}
        documents.append(Document(name, text, annotations))
    return documents


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(documents=corpora())
def test_any_text_comes_back_with_its_spans_id_and_annotators(format, documents):
    assert held(through(documents, format), "") == held(documents, format)


@pytest.mark.parametrize("name", CORPORA)
def test_public_corpora_come_back_with_the_same_spans(name, pytestconfig):
    if not (DATA / name).exists():
        pytest.skip("the public corpora are absent")
    documents = read_corpus(DATA / name)
    assert sum(len(spans) for d in documents for spans in d.annotations.values()) > len(documents)
    # All of each corpus takes minutes; `pytest -v` does that.
    documents = documents if pytestconfig.get_verbosity() > 0 else documents[::60]
    for format in FORMATS:
        assert held(through(documents, format), "") == held(documents, format), format


@pytest.mark.parametrize("format", FORMATS)
def test_unannotated_is_not_the_same_as_without_entities(format):
    documents = [Document("a", "Тихо.", {"gold": frozenset()}), Document("b", "Иван")]
    assert through(documents, format) == documents


@pytest.mark.parametrize("format", FORMATS)
def test_confidences_come_back_or_are_counted(format, caplog):
    span = Span(0, 4, "PERSON")
    (back,) = through([Document("a", "Иван", {"nerkit": frozenset([span])}, {span: 0.75})], format)
    assert list(back.annotations.values()) == [{span}]
    if format.startswith(("conll", "brat")):
        assert "confidences left out: 1" in caplog.text
    else:
        assert back.confidences == {span: 0.75}


def test_contest_entities_stay_three_values_in_order(tmp_path):
    span = Span(0, 4, "PERSON")
    write_corpus([Document("a", "Иван", {"x": {span}}, {span: 0.5})], tmp_path / "out.json")
    (record,) = json.loads((tmp_path / "out.json").read_bytes())
    assert [tuple(entity.values()) for entity in record["entities"]] == [(0, 4, "PERSON")]


@pytest.mark.parametrize(
    ("format", "tags"),
    [
        ("conll", "B-P I-P B-P O B-L"),
        ("conll-iob1", "I-P I-P B-P O I-L"),
        ("conll-bioes", "B-P E-P S-P O S-L"),
    ],
)
def test_conll_schemes_are_what_seqeval_reads(tmp_path, format, tags):
    spans = {Span(0, 7, "P"), Span(8, 11, "P"), Span(15, 19, "L"), Span(0, 3, "P")}
    write_corpus(
        [Document("a", "Ann Lee Bob in Rome", {"x": spans})], tmp_path / "o", format=format
    )
    written = [line.split()[-1] for line in (tmp_path / "o").read_text().splitlines()[1:] if line]
    assert written == tags.split()
    assert get_entities(written) == [("P", 0, 1), ("P", 2, 2), ("L", 4, 4)]


def test_conll_counts_the_nested_spans_that_it_loses(caplog):
    through([Document("a", "Ann Lee", {"x": {Span(0, 7, "P"), Span(0, 3, "P")}})], "conll")
    assert "nested or overlapping spans left out: 1" in caplog.text


def test_doccano_gets_utf16_units_and_jsonl_gets_characters(tmp_path):
    documents = [Document("a", "😀 Иван", {"gold": {Span(2, 6, "P")}})]
    for format, label in (("doccano", [[3, 7, "P"]]), ("jsonl", [[2, 6, "P"]])):
        write_corpus(documents, tmp_path / "out.jsonl", format=format)
        assert json.loads((tmp_path / "out.jsonl").read_bytes())["label"] == label


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.conll").write_text("old")
    with pytest.raises(InputError, match="broken character"):
        write_corpus([Document("a", "fine"), Document("b", "\ud83d")], tmp_path / "out.conll")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_brat_never_replaces_a_folder_with_files(tmp_path):
    (tmp_path / "mine.ann").write_text("")
    with pytest.raises(InputError, match="new or empty folder"):
        write_corpus([Document("a", "text")], tmp_path, format="brat")
    assert (tmp_path / "mine.ann").exists()
