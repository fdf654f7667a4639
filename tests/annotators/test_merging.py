import random
import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import get_args
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nerkit.annotators import best_spans, merge, needs_voice, reference
from nerkit.annotators.agreement import agreement
from nerkit.documents import Document
from nerkit.formats import read_corpus
from nerkit.scoring import score
from nerkit.settings.labels import MergeMethod, MergeSettings
from nerkit.text.bio import TagSet
from nerkit.text.spans import Span
from nerkit.text.tokens import tokenize

METHODS = get_args(MergeMethod)
DATA = Path(__file__).parents[3] / "shared" / "data"
CLAUSES = (
    "{P} met {P} {D} .",
    "{D} the firm {O} hired {P} .",
    "Nobody at {O} spoke in public .",
    "Later {P} left {O} {D} .",
)


def invent(number):
    """A text of invented names, and its entities."""
    rng = random.Random(number)

    def name():
        return "".join(rng.choice(["ka", "ro", "mi", "ten", "sul", "va"]) for _ in range(3))

    fill = {
        "{P}": lambda: f"{name().title()} {name().title()}",
        "{O}": lambda: name().upper(),
        "{D}": lambda: f"in {rng.randint(1900, 2020)}",
    }
    text, spans = "", []
    for word in " ".join(rng.choices(CLAUSES, k=6)).split():
        if word in fill:
            entity = fill[word]()
            spans.append(Span(len(text), len(text) + len(entity), word[1]))
        text += (entity if word in fill else word) + " "
    return text, frozenset(spans)


TEXTS, GOLD = zip(*map(invent, range(60)))  # noqa: B905
HABITS = {
    "careful": lambda spans, rng: [s for s in spans if rng.random() < 0.97],
    "steady": lambda spans, rng: [s for s in spans if rng.random() < 0.95],
    "dropper": lambda spans, rng: [s._replace(start=s.start + 3 * (s.type == "D")) for s in spans],
    "quitter": lambda spans, rng: spans[: len(spans) // 2] if rng.random() < 0.6 else spans,
    "no firms": lambda spans, rng: [s for s in spans if s.type != "O" or rng.random() < 0.2],
}


def corpus(readers=(1, 2, 3)):
    rng = random.Random(0)
    return [
        Document(
            str(number),
            text,
            {
                who: frozenset(HABITS[who](sorted(GOLD[number]), rng))
                for who in rng.sample(list(HABITS), rng.choice(readers))
            },
        )
        for number, text in enumerate(TEXTS)
    ]


@lru_cache(None)
def merged():
    return merge(corpus())


def f1(labelled, gold=GOLD):
    return score(gold, [best_spans(each) for each in labelled]).value


def test_votes():
    a, b, c, wide = Span(0, 1, "X"), Span(2, 3, "X"), Span(4, 5, "X"), Span(2, 5, "X")
    spans = {"1": frozenset({a, b, c}), "2": frozenset({a, b}), "3": frozenset({a, wide})}
    kept = {"majority": [a, b], "union": [a, b, c], "intersection": [a], "habits": [a, b]}
    for method, expected in kept.items():
        (labelled,) = merge([Document("", "a b c", spans)], MergeSettings(method))
        assert labelled.spans == dict.fromkeys(expected, 1)


def test_habits_beat_dawid_skene_which_beats_the_strictest_vote():
    others = [f1(merge(corpus(), MergeSettings(name))) for name in ("dawid-skene", "intersection")]
    assert f1(merged()) > 98 > others[0] > others[1]


def test_habits_are_mended_when_no_text_has_two_readers():
    lone = corpus(readers=(1,))
    assert f1(merge(lone)) > f1(merge(lone, MergeSettings("union"))) + 5


def test_record_order_changes_nothing():
    turned = [
        replace(each, id="x", annotations=dict(reversed(each.annotations.items())))
        for each in reversed(corpus())
    ]
    assert merge(turned)[::-1] == merged()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("readers", [lambda n: "a", lambda n: "ab", lambda n: "abc"[n % 3]])
def test_clean_labels_come_out_unchanged(method, readers):
    gold = [spans | {Span(1, 2, "P")} for spans in GOLD]  # nested, and off the tokens' edges
    documents = [Document("", TEXTS[n], dict.fromkeys(readers(n), gold[n])) for n in range(60)]
    labelled = merge(documents, MergeSettings(method))
    assert [each.spans for each in labelled] == [dict.fromkeys(spans, 1) for spans in gold]
    assert reference(documents) == gold
    assert not needs_voice(documents, MergeSettings(method))


def words(text, pattern):
    return [Span(*match.span(), "P") for match in re.finditer(pattern, text)]


ODD = {
    "nothing": lambda n: [],
    "every word": lambda n: words(TEXTS[n], r"\S+"),
    "whole text": lambda n: words(TEXTS[n], ".+"),
    "at random": lambda n: random.Random(n).sample(words(TEXTS[n], r"\S+"), 10),
    "overlaps": lambda n: [*GOLD[n], *(s._replace(end=s.start + 2) for s in GOLD[n])],
}


@pytest.mark.parametrize("texts", [1, 60])
@pytest.mark.parametrize("habit", ODD)
def test_an_odd_annotator_does_no_harm(habit, texts):
    documents = [
        replace(each, annotations={**each.annotations, "odd": frozenset(ODD[habit](number))})
        if number < texts
        else each
        for number, each in enumerate(corpus())
    ]
    assert f1(merge(documents)) > f1(merged()) - 0.5


def test_a_voice_finds_what_no_annotator_marked():
    # Only the voice knows which firms are entities, and the last text's reader gave up at once.
    rng = random.Random(1)
    gold = [frozenset(s for s in sorted(g) if s.type != "O" or rng.random() < 0.5) for g in GOLD]
    documents = [
        Document(
            "", TEXTS[n], {who: frozenset(HABITS[who](sorted(gold[n]), rng)) for who in readers}
        )
        for n, readers in enumerate([("careful", "quitter")] * 40 + [("quitter",)] * 20)
    ]
    tag_set = TagSet(("D", "O", "P"))
    voice = [np.eye(7)[tag_set.encode(tokenize(TEXTS[n]), gold[n])] for n in range(60)]
    assert needs_voice(documents, MergeSettings())
    assert not needs_voice(documents, MergeSettings("majority"))
    heard = merge(documents, voice=(tag_set, voice))
    assert f1(heard[40:], gold[40:]) > f1(merge(documents)[40:], gold[40:]) + 2
    with pytest.raises(ValueError, match="expected shape"):
        merge(documents, voice=(tag_set, [each[1:] for each in voice]))


def test_an_edge_inside_a_word_stays_when_annotators_agree_on_it():
    glued = frozenset({Span(6, 18, "P")})
    extra = Document("", "Later Karomi Sulvaspoke .", dict.fromkeys(("careful", "steady"), glued))
    assert best_spans(merge([*corpus(), extra])[-1]) == [Span(6, 18, "P")]


@st.composite
def any_document(draw):
    text = draw(st.text(st.sampled_from("аБ1 «\n.😀\u0301\0"), max_size=14))
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = st.builds(lambda pair, kind: Span(*pair, kind), edges, st.sampled_from("XY"))
    reading = st.frozensets(spans.filter(lambda s: s.start < s.end), max_size=3 * bool(text))
    return Document("", text, draw(st.dictionaries(st.sampled_from("abc"), reading)))


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.lists(any_document(), max_size=4), st.sampled_from(METHODS[:2]))
def test_any_corpus_gives_valid_spans_and_probabilities(documents, method):
    with mock.patch("nerkit.annotators.merging._LEAST_MARKS", 0):
        labelled = merge(documents, MergeSettings(method))
        modelled = needs_voice(documents, MergeSettings())
    assert [each.text for each in labelled] == [each.text for each in documents]
    for each in labelled:
        cover = np.zeros(len(each.text))
        for (start, end, _), chance in each.spans.items():
            assert 0 <= start < end <= len(each.text)
            assert 0 < chance <= 1
            cover[start:end] += chance
        assert not modelled or (cover < 1 + 1e-6).all()


def test_agreement_counts_exact_and_overlapping_spans():
    one = frozenset({Span(0, 3, "X"), Span(4, 7, "X"), Span(8, 11, "Y")})
    two = frozenset({Span(0, 3, "X"), Span(4, 11, "X")})
    figures = agreement([Document("", "one two six", {"a": one, "b": two})])
    assert figures["types"] == [
        {"type": "X", "exact": 50, "overlapping": 100, "spans": 4},
        {"type": "Y", "exact": 0, "overlapping": 0, "spans": 1},
    ]
    assert figures["pairs"] == [
        {"first": "a", "second": "b", "texts": 1, "exact": 40, "overlapping": 80}
    ]


def test_agreement_recovers_each_annotators_quality_and_habits():
    documents = corpus()
    figures = agreement(documents)
    habits = {}
    for row in figures["annotators"]:
        who = row["annotator"]
        read = [each for each in documents if who in each.annotations]
        truth = score([GOLD[int(each.id)] for each in read], [e.annotations[who] for e in read])
        right, made, wanted = np.sum(list(truth.types.values()), axis=0)
        assert row["precision"] == pytest.approx(100 * right / made, abs=4)
        assert row["recall"] == pytest.approx(100 * right / wanted, abs=4)
        habits[who] = " ".join(row["habits"])
    assert re.fullmatch(r"drops the start of \d+% of D \('in'\)", habits["dropper"])
    assert habits["quitter"].startswith("stops early")
    assert re.match(r"misses \d+% of O", habits["no firms"])
    assert not habits["careful"]
    assert figures["texts"][0]["annotators"] == 1


def test_one_annotator_gets_no_invented_figures():
    (row,) = agreement([Document("", TEXTS[0], {"a": GOLD[0]})])["annotators"]
    assert (row["precision"], row["recall"]) == (None, None)


@pytest.mark.skipif(not DATA.exists(), reason="needs the public corpora")
def test_real_crowd_workers():
    documents = read_corpus(DATA / "crowd/annotations.json")
    gold = {each.id: reference([each])[0] for each in read_corpus(DATA / "crowd/gold.json")}
    assert score([gold[each.id] for each in documents], reference(documents)).micro >= 80
