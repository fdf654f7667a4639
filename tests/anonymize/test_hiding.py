import re
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit import Entity, NerkitError
from nerkit.anonymize.hiding import anonymize, hide
from nerkit.taggers.neural import NeuralTagger
from nerkit.text.bio import TagSet


def hidden(marked, **options):
    """Entities are written [TYPE words]."""
    text, found = "", []
    for number, piece in enumerate(re.split(r"\[(.*?)\]", marked)):
        if number % 2:
            kind, piece = piece.split(" ", 1)
            found.append(Entity(len(text), len(text) + len(piece), kind, 0.99))
        text += piece
    return hide(text, found, **options).text


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "[PERSON Иван Петров] ушёл. ПЕТРОВУ и петрова ждал Петров И. С.",
            "AA ушёл. AA и AA ждал AA",
        ),
        ("[PARTY José Núñez] y [PARTY Ana Gil]: NUNEZ, Ana y jose.", "AA y BB: AA, BB y AA."),
        ("[PERSON Ива\u0301н], Иван и Ива\xadна", "AA, AA и AA"),
        ("до\xadм iva\xadnov@mail.ru\xa0и\u0306", "до\xadм [EMAIL_1]\xa0и\u0306"),
        ("\ufeffiva\u200bnov@\u200bmail\u200b.ru, 123\u200b4567", "\ufeff[EMAIL_1], [ID_1]"),
        ("[PERSON Йован Ким] и Ким И\u0306.", "AA и AA"),
        ("[PERSON Кузнецов] и Кузнеецов", "AA и AA"),
        ("[CITY Нижний Тагил], в нижнем тагиле; нижний этаж", "[CITY_1], в [CITY_2]; нижний этаж"),
        ("[PERSON Ana de la Cruz] vive en la casa de Cruz", "AA vive en la casa de AA"),
        ("AA dijo que [PERSON Gil]\r\n\tvino", "AA dijo que BB\r\n\tvino"),
        ("По словам [PERSON Пой] и [PERSON Си], с СИ по пути", "По словам AA и BB, с BB по пути"),
        ("[PERSON Gil]Ruiz vino", "AA vino"),
    ],
)
def test_a_name_once_found_goes_in_every_form(marked, expected):
    assert hidden(marked) == expected


@pytest.mark.parametrize(
    "value",
    [
        "ana.gil+x@mail.example.org",
        "иван@почта.рф",
        "+7 (495) 123-45-67",
        "(+34) 912 345 678",
        "8 800 555 35 35",
        "123-45-67",
        "099 123 456",
        "1.234.567-8",
        "12345678Z",
        "X1234567L",
        "45 09 123456",
        "ES9121000418450200051332",
    ],
)
def test_addresses_and_numbers_go_without_the_model(value):
    assert re.fullmatch(r"Dato: \[[A-Z]+_1\], fin\.", hidden(f"Dato: {value}, fin."))


def test_dates_and_small_numbers_stay():
    text = "El 12/03/2019, (2018-2020), art. 1319, 250 mg, 2019-03-12 10:30."
    assert hidden(text) == text


def test_a_mention_that_may_be_the_party_or_the_judge_is_hidden():
    marked = "[JUDGE Ana Pérez] oyó a [PARTY Juan Pérez]. [JUDGE Pérez] calló. [JUDGE Luis Gil] no."
    assert hidden(marked, keep=["JUDGE"]) == "Ana Pérez oyó a AA. AA calló. Luis Gil no."
    assert hidden(marked).count("Pérez") == 0


def test_overlapping_spans_are_one():
    found = [Entity(0, 7, "PERSON", 0.9), Entity(4, 12, "CITY", 0.6)]
    assert hide("Ana Gil Soto vino", found).text == "AA vino"


@pytest.mark.parametrize("style", ["letters", "tags", "fake"])
def test_many_people_each_keep_a_label_of_their_own(style):
    names = [f"{a}{b}{c}".title() for a in "bcdfg" for b in "aeiou" for c in "lmnr"]
    labels = hidden(";".join(f"[PERSON {name}]" for name in names * 2), style=style).split(";")
    assert labels[:100] == labels[100:]
    assert len(set(labels)) == 100
    assert not set(" ".join(labels).split()) & set(names)


def test_a_mask_hides_the_length():
    assert hidden("[PERSON Ли] и [CITY Владивосток]", style="mask") == "***** и *****"


@settings(derandomize=True, deadline=None)
@given(st.text("аИвAbé1 .,-@\n\u0301😀", min_size=1), st.data())
def test_whatever_was_found_is_covered_and_the_rest_is_untouched(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    result = hide(text, [Entity(start, end, data.draw(st.sampled_from(["PERSON", "X"])), 0.7)])
    edges = [edge for each in result.replacements for edge in each[:2]]
    assert edges == sorted(edges)
    assert any(each.start <= start and end <= each.end for each in result.replacements)


class Unsure(NeuralTagger):
    tag_set = TagSet(("JUDGE", "PARTY"))

    def probabilities(self, texts):
        rows = {"Gil": [0.9, 0, 0, 0.1, 0], "Soto": [0, 0.8, 0, 0.2, 0], "Ruiz": [0, 1, 0, 0, 0]}
        return np.array([rows.get(texts.words[at], [1, 0, 0, 0, 0]) for at in texts.word_ids])


def test_a_small_chance_of_being_a_party_is_enough():
    model, texts = SimpleNamespace(tagger=Unsure()), ["Gil y Soto y Ruiz", ""]
    assert [r.text for r in anonymize(model, texts, keep=["JUDGE"])] == ["AA y BB y Ruiz", ""]
    assert anonymize(model, texts, keep=["JUDGE"], threshold=0.5)[0].text == texts[0]
    with pytest.raises(NerkitError, match="no type JUEZ"):
        anonymize(model, texts, keep=["JUEZ"])


def test_the_margin_takes_the_most_doubtful_words_but_no_kept_name():
    model, texts = SimpleNamespace(tagger=Unsure()), ["Soto y Gil" + " y" * 300]
    options = {"keep": ["JUDGE"], "threshold": 0.5}
    assert anonymize(model, texts, **options)[0].text == texts[0].replace("Gil", "AA")
    assert anonymize(model, texts, margin=0, **options)[0].text == texts[0]
