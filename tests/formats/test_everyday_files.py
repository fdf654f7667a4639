"""Files as editors, spreadsheets, data frames and operating systems leave them."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.errors import InputError
from nerkit.formats import brat, read_corpus, read_texts
from nerkit.formats.offsets import Mention, locate, plain_spans
from nerkit.formats.records import Tally
from nerkit.formats.word_list import read_phrases
from nerkit.settings import Settings
from nerkit_tools.anonymizing.inputs import list_inputs
from nerkit_tools.names.mentions import read_mentions
from nerkit_tools.packing.including import convert
from sample_files import RECORD, TEXT, quotes


def apart(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    "stray", ["Мой тип", "МОЙ ТИП.", "МОЙ_ТИП", apart("МОЙ ТИП"), "МОЙ ТИП\u200b"]
)
def test_a_type_takes_its_commonest_spelling(save, caplog, stray):
    entities = [[0, 5, stray], [6, 10, "МОЙ ТИП"], [11, 17, "МОЙ ТИП"]]
    record = {**RECORD, "entities": entities, "confidences": [0.5, 1, 1], "annotatedTypes": [stray]}
    (document,) = read_corpus(save("a.json", [record]))
    assert {span.type for span in document.annotations["5"]} == {"МОЙ ТИП"}
    assert document.confidences[0, 5, "МОЙ ТИП"] == 0.5
    assert "as 'МОЙ ТИП': 1" in caplog.text


def test_codes_that_differ_inside_stay_apart_and_the_type_asked_for_wins(save):
    entities = [[0, 5, "800/03"], [6, 10, "8000/3"], [11, 17, "date"], [18, 25, "DATE."]]
    path = save("a.json", [{**RECORD, "entities": entities}])
    assert quotes(path, types=["800/03"]) == [{"5": ["Вчера"]}]
    assert quotes(path, types=["date"]) == [{"5": ["Петров", "посетил"]}]


def test_names_that_macos_decomposed_are_the_same_names(save):
    for folder, name in (("Андрей", "май"), (apart("Сергей"), apart("май"))):
        save(f"{folder}/{name}.ann", "T1\tDATE 0 5\tВчера")
        path = save(f"{folder}/{name}.txt", TEXT)
    (document,) = read_corpus(path.parents[1])
    assert (document.id, sorted(document.annotations)) == ("май", ["Андрей", "Сергей"])


def test_linked_folders_are_read_and_what_systems_leave_is_not(save, caplog):
    folder = save("in/a.txt", "раз").parent
    (folder / "more").symlink_to(save("elsewhere/b.txt", "два").parent)
    (folder / "loop").symlink_to(folder)
    for name in ("Thumbs.db", "desktop.ini", "~$a.txt", ".DS_Store", "__MACOSX/a.txt"):
        save(f"in/{name}", "junk")
    assert [document.text for document in read_texts([folder])] == ["раз", "два"]
    assert [path.name for path in list_inputs([folder])] == ["a.txt", "b.txt"]
    assert not caplog.text


def test_empty_files_and_texts_among_full_ones(save, caplog):
    for part in ("train", "dev"):
        save(f"{part}/0.txt", "")
        save(f"{part}/0.ann", "")
    save("idle.jsonl", "")
    path = save("anna.jsonl", {"text": TEXT, "label": [[6, 10, "P"]]})
    assert quotes(path.parent) == [{"gold": ["Иван"]}, {"gold": []}]
    assert "empty files skipped: 1" in caplog.text


@pytest.mark.parametrize(
    "extra", [{"label": "sport"}, {"user": {"name": "a"}}, {"user": "a"}, {"label": [[0, 99, "P"]]}]
)
def test_a_text_to_tag_may_carry_any_other_fields(save, extra):
    (document,) = read_texts([save("a.jsonl", {"text": TEXT, **extra})])
    assert document.text == TEXT


def test_a_text_with_two_annotators_and_no_id_is_tagged_once(save):
    path = save("a.json", [{"text": TEXT, "user": who, "label": []} for who in "ab"])
    assert [(d.text, d.annotations) for d in read_texts([path])] == [(TEXT, {})]


def test_gaps_in_a_data_frame_are_absent_values(save):
    rows = [{"id": float("nan"), "text": text, "label": None} for text in ("раз", "два")]
    assert [(d.id, d.annotations) for d in read_corpus(save("a.json", rows))] == [
        ("1", {}),
        ("2", {}),
    ]


def test_fields_under_unknown_names_are_named(save, caplog):
    read_corpus(save("a.jsonl", {"text": TEXT, "ner": [[6, 10, "P"]]}))
    assert "items of 'ner' left out: 1" in caplog.text
    with pytest.raises(InputError, match=r"only the keys \['body'\]"):
        read_corpus(save("a.jsonl", {"body": TEXT}))


def test_offsets_that_cut_most_words_are_pointed_out(save, caplog):
    read_corpus(save("a.jsonl", {"text": TEXT, "label": [[0, 5, "D"], [6, 16, "P"]]}))
    read_corpus(save("a.jsonl", {"text": "张伟去了北京市", "label": [[0, 2, "P"], [4, 6, "L"]]}))
    assert not caplog.text
    read_corpus(save("a.jsonl", {"text": TEXT, "label": [[0, 4, "D"], [6, 16, "P"]]}))
    assert "seem shifted" in caplog.text


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["аб вг", "а\r\nб в", "и\u0306 бв", "😀 а б"]),
    st.lists(
        st.tuples(
            *[st.sampled_from([-1, 0, 1, 3, 5, 6, True])] * 2, st.sampled_from(["P", " P", 1])
        ),
        min_size=1,
        max_size=2,
    ),
)
def test_the_bulk_check_passes_only_what_the_full_one_leaves_alone(text, rows):
    if spans := plain_spans(text, rows):
        assert spans == locate(text, [Mention(*row, None, "") for row in rows], Tally())


@pytest.mark.parametrize(
    "table",
    [
        'token\ttag\n""""\tB-O\nЗенит\tI-O\n""""\tI-O\nвыиграл\tO\n',
        '""""\t"B-O"\r\n"Зенит"\t"I-O"\r\n""""\t"I-O"\r\n"выиграл"\t"O"\r\n',
        '"\tB-O\nЗенит\tI-O\n"\tI-O\n \tO\nвыиграл\tO\n',
    ],
)
def test_conll_from_a_spreadsheet_or_a_data_frame(save, table):
    assert quotes(save("a.conll", table)) == [{"gold": ['" Зенит "']}]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_brats_list_of_types_with_any_line_ends(save, end):
    path = save("annotation.conf", end.join(["[entities]", "A", "Б", "[relations]", "R Arg1:A"]))
    assert brat.declared_types(path.parent, None) == {"A", "Б"}


def test_an_entity_across_lines_survives_windows_line_ends(save):
    save("a.ann", "T1\tP 4 8;9 15\tИван Петров\nT2\tP 0 1;4 8\tа Иван\n")
    assert quotes(save("a.txt", "а\r\nб\r\nИван\r\nПетров")) == [{"gold": ["Иван\r\nПетров"]}]


def test_mentions_in_a_decomposed_text_and_people_as_numbers(save):
    record = {"text": apart("Пришёл Ян Ли и Майский"), "mentions": [[0, 6, 1.0], [15, 22, " 1"]]}
    (named,) = read_mentions(save("a.ndjson", record))
    assert named.people() == {apart("Пришёл"): "1", apart("Майский"): "1"}
    record = {"text": apart("Алексей Ли ушёл"), "mentions": [[0, 10]]}
    assert read_mentions(save("a.jsonl", record))[0].people() == {apart("Алексей Ли"): None}


def test_a_word_list_from_a_spreadsheet(save):
    lines = ['"Банк ""Югра"""\t', "", " Анна\xa0 Каренина\0", apart("Ёж"), "Ёж", '"Зенит"']
    phrases = read_phrases(save("a.txt", "\r\n".join(lines), "utf-16"))
    assert phrases == ['Банк "Югра"', "Анна Каренина", "Ёж", '"Зенит"']
    with pytest.raises(InputError, match="line 2: a word list has one column"):
        read_phrases(save("a.txt", "Анна\nИван\t12\n"))


def test_an_included_txt_file_is_a_corpus_if_it_has_tags(save, tmp_path):
    paths = [save("list.TXT", "Анна"), save("tags.txt", "Анна B-PERSON\nживёт O\nтут O\n")]
    assert convert(paths, tmp_path / "out") == ["wordlists/list.txt", "corpora/tags.json"]


def test_settings_as_they_are_typed(save):
    typed = {"seed": 3.0, "minutes": 2, "profile": {"types": [apart(" МОЙ ")]}}
    found = Settings.read(save("settings.json", typed, "utf-16"))
    assert (repr(found.seed), repr(found.minutes), found.profile.types) == ("3", "2.0", ("МОЙ",))
    for wrong in ({"seed": 3.5}, {"seed": True}, {"minutes": 10**400}):
        with pytest.raises(InputError, match=r"must be a .*number"):
            Settings.read(save("settings.json", wrong))
