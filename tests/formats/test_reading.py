import json

import pytest

from nerkit.errors import InputError
from nerkit.formats import brat, json_stream, read_corpus, read_texts
from sample_files import RECORD, TEXT, quotes


@pytest.mark.parametrize(
    "entity",
    [
        {"type": "PERSON", "end": 17, "start": 6},
        {"x": 6, "y": 17, "z": "PERSON"},
        {"kind": "PERSON", "End": 17.0, "Start": "6"},
        {"id": 0, "label": "PERSON", "start_offset": 6, "end_offset": 17},
    ],
)
def test_entities_are_read_by_name_or_by_order(save, entity):
    (document,) = read_corpus(save("c.json", [{**RECORD, "entities": [entity]}]))
    assert document.annotations == {"5": {(6, 17, "PERSON")}}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": None}, '"text" must be a string'),
        ({"entities": None}, "list of entities"),
        ({"entities": [[6, 999, "P"]]}, "entity 1: .* outside the text"),
        ({"entities": [[-3, 2, "P"]]}, "outside the text"),
        ({"entities": [[6.5, 9, "P"]]}, "whole numbers"),
        ({"entities": [[6, 9]]}, "start, end and type"),
        ({"entities": [{"start": 0, "end": 5, "type": "P", "text": "Иван"}]}, "is 'Вчера'"),
        ({"text": TEXT + "!", "userId": 6}, "id '1' and other text"),
        ({"entities": []}, "annotator '5' other entities"),
        ({"confidences": [2]}, "from 0 to 1"),
        ({"userId": {}}, "string or a number"),
    ],
)
def test_a_malformed_record_is_named(save, change, message):
    with pytest.raises(InputError, match=rf"c.json: record 2 \(line 1\).*{message}"):
        read_corpus(save("c.json", [RECORD, {**RECORD, **change}]))


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ('{"text": "a', "not valid JSON"),
        ("", "ends before its closing bracket"),
        ('{"text": "a", "text": "b"}]', "same key twice"),
        ("[" * 100_000, "nested too deeply"),
        ("7]", "expected an object"),
    ],
    ids=range(5),
)
def test_broken_json_is_placed(save, tail, message):
    with pytest.raises(InputError, match=rf"record 2 \(line 3\).*{message}"):
        read_corpus(save("c.json", f"[\n{json.dumps(RECORD)},\n{tail}"))


@pytest.mark.parametrize("chunk", [1, 7, 64])
def test_records_may_straddle_the_read_buffer(save, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    records = [{**RECORD, "questionId": number, "ok": True} for number in range(5)]
    assert quotes(save("c.json", json.dumps(records, indent=1))) == [{"5": ["Иван Петров"]}] * 5


def test_a_record_past_the_size_limit_is_refused(save, monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK", 8)
    monkeypatch.setattr(json_stream, "MAX_CHARACTERS", 20)
    with pytest.raises(InputError, match="limit of 20 characters"):
        read_corpus(save("c.json", [RECORD]))


def test_brat_treats_and_counts_every_kind_of_line(save, caplog):
    text = "Банк Ивана\nПетрова и МГУ"
    save("a.txt", text)
    path = save(
        "a.ann",
        "\ufeffT1\tORG 0 10;11 18\tБанк Ивана Петрова\r\nT2\tPER 5 10\tИвана\r\n\r\n"
        "T3\tORG 0 4;21 24\tБанк МГУ\r\nR1\tOwns Arg1:T2 Arg2:T1\t\r\n*\tEquiv T1 T3\r\n"
        "#1\tAnnotatorNotes T2\t8000/6\r\nA1\tNegated T1\r\nN1\tReference T2 Wiki:1\tИван\r\n",
    )
    assert quotes(path) == [{"gold": ["Банк Ивана\nПетрова", "Ивана"]}]
    for count in (
        *("discontinuous spans left out: 1", "relations left out: 2", "notes left out: 1"),
        *("attributes left out: 1", "normalisations left out: 1", "overlapping spans kept: 1"),
    ):
        assert count in caplog.text
    assert [entity.notes for entity in brat.read_entities(path, text)] == [(), ("8000/6",)]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("а\r\nб\r\nИван\r\n", 6),
        ("а\r\nб\r\nИван\r\n", 4),  # counted with LF
        ("а\nб\nИван\n", 6),  # counted with CRLF
        ("\ufeffа Иван", 3),
        ("\ufeffа Иван", 2),  # counted without the mark
        ("а Иван ", 3),  # counted with one
        ("😀😀 Иван", 5),  # in UTF-16 units
        ("\ufeff😀\r\nИван", 3),
        ("и\u0306и\u0306 Иван", 3),  # counted before the letters were decomposed
    ],
)
def test_quoted_text_settles_how_offsets_were_counted(save, text, start):
    save("a.ann", f"T1\tPER {start} {start + 4}\tИван\n")
    path = save("a.txt", text)
    assert quotes(path) == [{"gold": ["Иван"]}]
    assert read_corpus(path)[0].text == text


@pytest.mark.parametrize(
    ("line", "message"),
    [("T1\tPER 0 4\tИван", "given as 'Иван'"), ("T1\tPER x\tИван", "expected ID")],
)
def test_a_wrong_brat_line_is_named(save, line, message):
    save("a.txt", TEXT)
    with pytest.raises(InputError, match=f"a.ann: line 2: .*{message}"):
        read_corpus(save("a.ann", f"T0\tDATE 0 5\tВчера\n{line}\n"))


def test_annotations_without_their_text_are_an_error(save):
    with pytest.raises(InputError, match=r"a\.txt, is missing"):
        read_corpus(save("a.ann", "").parent)


def test_folders_are_annotators_only_if_they_share_a_text(save):
    for folder, text in (("train", TEXT), ("dev", "Вчера")):
        save(f"{folder}/a.txt", text)
        save(f"{folder}/a.ann", "T1\tDATE 0 5\tВчера")
    corpus = save("__MACOSX/._a.txt", "junk").parents[1]
    assert quotes(corpus) == [{"gold": ["Вчера"]}] * 2
    save("dev/a.txt", TEXT)
    assert quotes(corpus) == [{"dev": ["Вчера"], "train": ["Вчера"]}]


def test_doccano_export_has_a_file_for_each_annotator(save):
    save("anna.jsonl", {"id": 1, "text": TEXT, "label": [[6, 17, "P"]], "Comments": []})
    corpus = save("boris.jsonl", {"id": 1, "data": TEXT, "label": [[6, 10, "P"]]}).parent
    assert quotes(corpus) == [{"anna": ["Иван Петров"], "boris": ["Иван"]}]


@pytest.mark.parametrize("start", [3, 5])
def test_unquoted_offsets_after_emoji_go_by_word_boundaries(save, start):
    record = {"text": "😀😀 Иван ушёл домой", "label": [[start, start + 4, "P"]]}
    assert quotes(save("a.jsonl", record)) == [{"gold": ["Иван"]}]


@pytest.mark.parametrize("start", [6, 4])
@pytest.mark.parametrize("before", ["а\r\nб\r\n", "и\u0306и\u0306б "])
def test_unquoted_offsets_survive_changed_line_ends_and_accents(save, before, start):
    entities = [[start, start + 4, "P"], [start + 9, start + 13, "P"]]
    record = {**RECORD, "text": f"{before}Иван или Пётр ушёл", "entities": entities}
    assert quotes(save("a.json", [record])) == [{"5": ["Иван", "Пётр"]}]


def test_an_annotators_slip_is_not_recounted(save):
    record = {**RECORD, "text": "а\r\nИван ушёл", "entities": [[2, 6, "P"]]}
    assert quotes(save("a.json", [record])) == [{"5": ["\nИва"]}]


def test_an_empty_export_is_named(save):
    with pytest.raises(InputError, match="the file is empty"):
        read_corpus(save("a.jsonl", "\ufeff\n"))


def test_offsets_that_fit_both_counts_are_not_guessed(save):
    record = {"text": "😀😀 а б в", "label": [[5, 6, "P"]]}
    with pytest.raises(InputError, match="fit both ways"):
        read_corpus(save("a.jsonl", record))
    assert quotes(save("a.jsonl", {**record, "offsets": "utf-16"})) == [{"gold": ["а"]}]


def test_label_studio_export(save, caplog):
    def region(start, end, quote):
        value = {"start": start, "end": end, "text": quote, "labels": ["P"]}
        return {"type": "labels", "value": value}

    annotations = [
        {
            "completed_by": 1,
            "updated_at": "2",
            "result": [region(3, 7, "Иван"), {"type": "relation"}],
        },
        {"completed_by": 1, "updated_at": "1", "result": []},
        {"completed_by": {"id": 2, "email": "b@x"}, "result": [region(2, 11, "Иван\\nЛеев")]},
        {"completed_by": 3, "result": [], "was_cancelled": True},
    ]
    tasks = [
        {
            "id": 1,
            "data": {"news": "😀 Иван\nЛеев"},
            "annotations": annotations,
            "predictions": [4],
        },
        {"id": 2, "data": {"news": "Пётр"}, "annotations": []},
    ]
    assert quotes(save("export.json", tasks)) == [{"1": ["Иван"], "b@x": ["Иван\nЛеев"]}]
    for kind in ("cancelled annotations", "relations", "predictions", "nobody annotated"):
        assert f"{kind} left out: 1" in caplog.text


def test_label_studio_minimal_export(save):
    label = [{"start": 6, "end": 10, "text": "Иван", "labels": ["P"]}]
    rows = [{"id": 1, "text": TEXT, "annotator": n, "annotation_id": n} for n in (1, 2)]
    rows[0]["ner"] = label
    assert quotes(save("min.json", rows)) == [{"1": ["Иван"], "2": []}]


@pytest.mark.parametrize(
    "tags", ["B-P I-P B-P O", "I-P I-P B-P O", "B-P E-P S-P O", "B-P L-P U-P O"]
)
@pytest.mark.parametrize("row", ["{1} NNP I-NP {2}\n", "{1}\t{2}\r\n", "{0}\t{1}\t{2}\n"])
def test_conll_schemes_and_layouts(save, tags, row):
    rows = zip(range(1, 5), "Ann Lee Bob #".split(), tags.split(), strict=True)
    sentence = "# text = Ann O\n" + "".join(row.format(*cells) for cells in rows) + "\n"
    entities = ["Ann Lee", "Bob"]
    assert quotes(save("train.txt", sentence * 2)) == [{"gold": entities}] * 2
    path = save("a.conll", "-DOCSTART- -X- -X- O\n\n" + sentence * 2)
    assert quotes(path) == [{"gold": entities * 2}]
    assert read_corpus(path)[0].text == "Ann Lee Bob #\nAnn Lee Bob #"


def test_a_conll_line_without_a_tag_is_named(save):
    with pytest.raises(InputError, match="line 2: expected a token and"):
        read_corpus(save("a.conll", "Ann B-P\nLee\n"))


def test_types_keep_a_subset_and_a_typo_is_caught(save):
    path = save("c.json", [{**RECORD, "entities": [[0, 5, "DATE"], [6, 17, "PERSON"]]}])
    assert quotes(path, types=["DATE"]) == [{"5": ["Вчера"]}]
    with pytest.raises(InputError, match=r"no entity of type PER; .*'PERSON'"):
        read_corpus(path, types=["PER"])


def test_texts_come_once_each_under_distinct_ids(save):
    paths = [
        save("c.json", [RECORD, {**RECORD, "userId": 6}]),
        save("x/1.txt", "другой"),
        save("y/1.txt", "третий"),
        save("list.json", ["раз", "раз"]),
    ]
    documents = list(read_texts(paths))
    assert [document.text for document in documents] == [TEXT, "другой", "третий", "раз", "раз"]
    assert len({document.id for document in documents}) == 5
