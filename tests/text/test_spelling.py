"""However a text's letters and spaces were typed, taggers and rules see the same words."""

import re
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit import Document, Settings, Span
from nerkit.anonymize.hiding import anonymize
from nerkit.guidelines import apply_guidelines
from nerkit.model import Model, Summary
from nerkit.settings.labels import Guidelines
from nerkit.taggers.bilstm.features import CHARACTER_SLOTS, Featurizer
from nerkit.taggers.bilstm.tagger import BilstmTagger
from nerkit.taggers.bilstm.vectors import Vectors
from nerkit.taggers.dictionary import DictionaryTagger
from nerkit.text.bio import TagSet
from nerkit.text.indexed import IndexedTexts
from nerkit.text.sentences import sentence_starts
from nerkit.text.spelling import Respelled, respelled
from nerkit.text.tokens import plain, tokenize

RULES = Guidelines(quotes=True, prepositions=True, descriptors=True)
TEXT = (
    "Бывший министр Семен Майский уехал в начале мая.\n"
    "Глава российской компании «Елки» Й. Петров сказалМайскому о МИДе."
)
LABELS = {
    "министр Семен Майский": "PERSON",
    "начале мая": "DATE",
    "российской компании «Елки»": "ORGANIZATION",
    "Й. Петров": "PERSON",
    "Майскому": "PERSON",
}
RULED = ["Семен Майский", "в начале мая", "«Елки»", "Й. Петров", "Майскому"]
TYPINGS = {
    "е": ["ё", "е\u0308", "е\u0301", "е\u0308\u0301", "ѐ"],
    "Е": ["Ё", "Е\u0308"],
    "й": ["и\u0306"],
    "Й": ["И\u0306"],
    "а": ["а\u0301", "а\xad"],
    "и": ["и\u0301", "и\u0300", "и\xad"],
    "И": ["И\u0301", "И\xad"],
    " ": ["\xa0", "\u202f", "\u2009"],
    "\n": ["\r\n", "\r", "\u2028"],
}
# ё where Russian has none would mislead the rules' word endings, as any other typo does.
LETTERS = [
    [c, *(t for t in TYPINGS.get(c, []) if c != "е" or t[-1] == "\u0301" or at == TEXT.index("ен"))]
    for at, c in enumerate(TEXT)
]
retyped = st.tuples(*map(st.sampled_from, LETTERS))
ODD = "аЙёB1 .«»-@\n\r\0\x1b\xa0\xad\u0301\u0306\u200b\u200d\ufeff\ud83d😀"
any_text = st.text() | st.lists(st.sampled_from([*ODD, *LABELS, "в "]), max_size=30).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)


def dictionary(text=TEXT, places=None):
    places = places or range(len(text) + 1)
    starts = {name: TEXT.index(name) for name in LABELS}
    spans = [Span(places[at], places[at + len(name)], LABELS[name]) for name, at in starts.items()]
    return DictionaryTagger.fit([Document("a", text, {"model": frozenset(spans)})] * 3)


def untrained_network():
    """Random weights answer to every feature, and find entities anywhere."""
    random = np.random.default_rng(0)
    featurizer = Featurizer(Vectors.standardised(["семен", "уехал"], random.normal(size=(2, 4))))
    featurizer.learn(IndexedTexts.of([TEXT, TEXT]), [{}, {}])
    shapes = {
        "characters": (CHARACTER_SLOTS, 4),
        "spelling_kernel": (3, 4, 4),
        "spelling_bias": 4,
        "word_features": (len(featurizer.numbers), 4),
        "token_features": (len(featurizer.numbers), 4),
        "context_kernel": (0, 0),
        "lstm_kernel": (2, 20, 16),
        "lstm_bias": (2, 16),
        "output_kernel": (8, 7),
        "output_bias": 7,
        "transitions": (7, 7),
    }
    weights = {name: random.normal(size=size).astype(np.float32) for name, size in shapes.items()}
    weights["output_bias"][0] = -5  # against "no entity"
    return BilstmTagger(TagSet(("DATE", "ORGANIZATION", "PERSON")), featurizer, weights)


MODELS = [
    Model(tagger, Settings(guidelines=RULES), Summary(tagger.name))
    for tagger in (dictionary(), untrained_network())
]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.tagger.name)


def typed(letters):
    """The text, and where each index of the clean one went."""
    return "".join(letters), np.cumsum([0, *map(len, letters)]).tolist()


def test_the_clean_text_is_tagged_and_the_rules_apply():
    assert [TEXT[e.start : e.end] for e in MODELS[0].predict([TEXT])[0]] == RULED
    assert len(MODELS[1].predict([TEXT])[0]) > 5


@each_model
@seeded
@given(retyped)
def test_a_retyped_text_has_the_clean_ones_entities(model, letters):
    text, places = typed(letters)
    (clean,), (found,) = model.predict([TEXT]), model.predict([text])
    assert [e[:3] for e in found] == [(places[e.start], places[e.end], e.type) for e in clean]


@seeded
@given(retyped)
def test_a_retyped_text_teaches_what_the_clean_one_does(letters):
    text, places = typed(letters)
    assert dictionary(text, places).predict([TEXT]) == dictionary().predict([TEXT])
    clean, odd = IndexedTexts.of([TEXT]), IndexedTexts.of([text])
    assert [odd.words[n] for n in odd.word_ids] == [clean.words[n] for n in clean.word_ids]
    assert odd.gaps.tolist() == clean.gaps.tolist()
    assert sentence_starts(tokenize(text)) == sentence_starts(tokenize(TEXT))


@seeded
@given(retyped)
def test_a_retyped_name_is_hidden_under_the_clean_ones_letters(letters):
    text, _ = typed(letters)
    (result,) = anonymize(MODELS[0], [f"{TEXT}\n{text}"])
    labels = [each.label for each in result.replacements]
    assert labels[: len(LABELS)] * 2 == labels
    assert not re.search("[СЕЁЙП]|Ма", respelled(result.text))


@each_model
@seeded
@given(st.lists(any_text, max_size=3))
def test_any_text_gives_spans_that_index_it_in_order(model, texts):
    texts = ["", *texts, " "]
    hidden = [result.replacements for result in anonymize(model, texts)]
    for text, entities in zip(texts * 2, model.predict(texts) + hidden):
        edges = [0, *(edge for entity in entities for edge in entity[:2]), len(text)]
        assert edges == sorted(edges)
        assert all(text[entity.start : entity.end].strip() for entity in entities)


@each_model
def test_five_thousand_words_without_punctuation(model):
    text = "Майскому сказали да и\0нет " * 1000
    (found,) = model.predict([text])
    assert found[-1].end > len(text) - 30
    assert model.tagger.name != "dictionary" or [e.start for e in found] == [
        *range(0, len(text), 26)
    ]


@settings(seeded, max_examples=200)
@given(any_text)
def test_offsets_lead_back_from_the_respelled_text(text):
    plain_text = Respelled(text)
    origins = list(plain_text.origins)
    assert len(origins) == len(plain_text.text) + 1
    assert origins == sorted(origins)
    assert origins[-1] == len(text)
    for letter, at in zip(plain_text.text, origins):
        if letter.isascii() and letter.isalnum():
            assert unicodedata.normalize("NFD", text[at])[0] == letter


def test_a_latin_vowel_is_a_stress_mark_only_in_a_russian_word():
    assert [plain(word) for word in ("Ивáнов", "Óльга", "Ива\u0301нов", "José", "Jose\u0301")] == [
        *("Иванов", "Ольга", "Иванов", "José", "José")
    ]


def test_rules_leave_an_edge_that_they_do_not_move():
    span = Span(0, 2, "PERSON")
    assert apply_guidelines("Яи\u0306", [span], RULES) == [span]
