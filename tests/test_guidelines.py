import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.guidelines import apply_guidelines
from nerkit.settings import Settings
from nerkit.settings.labels import Guidelines
from nerkit.text.spans import Entity, Span
from nerkit_tools.label_notes import describe_labels

ALL = Guidelines(quotes=True, prepositions=True, descriptors=True)
TYPES = {"P": "PERSON", "O": "ORGANIZATION", "D": "DATE"}
CASES = {
    "quotes": [
        ("глава «{O Газпрома}» ушёл", "глава {O «Газпрома»} ушёл"),
        ('клуб "{O Зенит}" и „{O Спартак}“', 'клуб {O "Зенит"} и {O „Спартак“}'),
        ("{O «Единая Россия}»", "{O «Единая Россия»}"),
        ("«{O Единая Россия»}", "{O «Единая Россия»}"),
        ("{O ОАО «Лукойл}» и", "{O ОАО «Лукойл»} и"),
        ("{O «Газпром} купит всё»", "«{O Газпром} купит всё»"),
        ("«{O Газпром} купит всё»", None),
        ("«Сказал {O Газпром}»", None),
        ("{O «Газпром»}", None),
        ('"{O А}", {O Б}, "{O В}"', '{O "А"}, {O Б}, {O "В"}'),
        ("роман «{P Анна Каренина}»", None),
        ("роман {P «Анна Каренина»}", "роман «{P Анна Каренина}»"),
        ("{P Дуэйн «Скала» Джонсон}", None),
        ("{P Иванов,} и {O Yahoo!}", "{P Иванов}, и {O Yahoo!}"),
    ],
    "prepositions": [
        ("родился в {D 1990 году}", "родился {D в 1990 году}"),
        ("Во {D вторник} и до\xa0{D мая}", "{D Во вторник} и {D до\xa0мая}"),
        ("в течение {D 2020 года}", "{D в течение 2020 года}"),
        ("в {D прошлом}", "{D в прошлом}"),
        ("планы на {D до мая}", None),
        ("Иванов {D вчера} уехал", None),
        ("из-за {D вчера}", None),
        ("на {D декабрьском} саммите о {D вчерашней} игре", None),
        ("пункт в\n{D 5 мая}", None),
        ("в {O Газпроме}", None),
        ("{P Ли Со} {D вчера}", None),
    ],
    "descriptors": [
        ("{O компания «Яндекс»}", "компания {O «Яндекс»}"),
        ("{O российской компании Яндекс}", "российской компании {O Яндекс}"),
        ("{O Партия «Яблоко»}", "Партия {O «Яблоко»}"),
        ("{O агентством Reuters}", "агентством {O Reuters}"),
        ("{O банк России} и {O Партия регионов}", None),
        ("«{O Компания «Сухой»}»", None),
        ("{P президент Владимир Путин}", "президент {P Владимир Путин}"),
        ("{P бывшего премьер-министра Блэра}", "бывшего премьер-министра {P Блэра}"),
        ("{P братья Кличко}", "братья {P Кличко}"),
        ("{P король Карл III}, {P сэр Элтон Джон}, {P Мэри Смит}", None),
        ("{P президент}", None),
    ],
}


def parse(marked):
    text, *parts = re.split(r"\{([POD]) ([^{}]+)\}", marked)
    spans = []
    for letter, entity, after in zip(parts[::3], parts[1::3], parts[2::3]):  # noqa: B905
        spans.append(Span(len(text), len(text) + len(entity), TYPES[letter]))
        text += entity + after
    return text, spans


@pytest.mark.parametrize(
    ("rule", "before", "after"), [(rule, *case) for rule in CASES for case in CASES[rule]]
)
def test_each_rule_on_the_guidelines_cases(rule, before, after):
    text, spans = parse(before)
    assert (text, apply_guidelines(text, spans, Guidelines(**{rule: True}))) == parse(
        after or before
    )
    assert apply_guidelines(text, spans, Guidelines()) == spans


def test_rules_combine_and_keep_confidences():
    text, spans = parse("{O компания «Яндекс}» в {D мае}")
    moved = apply_guidelines(text, [Entity(*span, 0.7) for span in reversed(spans)], ALL)
    assert moved == [Entity(*span, 0.7) for span in parse("компания {O «Яндекс»} {D в мае}")[1]]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data())
def test_any_spans_stay_valid_and_apart(data):
    pieces = st.sampled_from(["в ", "«", "»", '"', ",", " ", "\n", "компания ", "мэр ", "Ян", "5"])
    text = "".join(data.draw(st.lists(pieces, min_size=1, max_size=12)))
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=6)))
    kinds = st.sampled_from(sorted(TYPES.values()))
    spans = [Span(cuts[at - 1], cuts[at], data.draw(kinds)) for at in range(1, len(cuts))]
    kept = [span for span in spans if data.draw(st.booleans())]
    moved = apply_guidelines(text, kept, ALL)
    assert [span.type for span in moved] == [span.type for span in kept]
    edges = [0, *(edge for span in moved for edge in span[:2]), len(text)]
    assert edges == sorted(edges)
    assert all(span.start < span.end for span in moved)


def test_the_description_names_only_what_is_on():
    chosen = Settings().changed(merge={"method": "union"}, guidelines={"prepositions": True})
    merging, rules = describe_labels(chosen)
    assert "any annotator" in merging
    assert "preposition" in rules
    assert "quotes" not in rules
    assert "not merged" in describe_labels(chosen.changed(tagger="dictionary"))[0]
