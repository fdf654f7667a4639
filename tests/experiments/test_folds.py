import random
from collections import Counter

import pytest

from nerkit.documents import Document, fingerprint
from nerkit.errors import InputError
from nerkit.settings import Settings
from nerkit.text.spans import Span
from nerkit_tools.experiments.duplicates import copy_groups
from nerkit_tools.experiments.folds import assign_folds, split
from nerkit_tools.history import History
from nerkit_tools.sample import sample_corpus, sample_gold

SAMPLE = sample_corpus()
TEXTS = [document.text for document in SAMPLE]


def homes(documents, history=None, count=5):
    folds = split(documents, Settings(), count, history)
    return {document.id: fold.number for fold in folds for document in fold.held_out}


def test_each_text_is_held_out_once_and_without_its_answers():
    folds = split(SAMPLE, Settings(), 5)
    assert sorted(d.id for fold in folds for d in fold.held_out) == [d.id for d in SAMPLE]
    for fold in folds:
        assert sorted(d.id for d in fold.training + fold.held_out) == [d.id for d in SAMPLE]
        assert not any(document.annotations for document in fold.held_out)


def test_a_rare_type_is_spread_over_the_folds():
    chance = random.Random(1)
    texts = [f"text {number}" for number in range(200)]
    gold = [[Span(0, 1, "COMMON")] * chance.randint(1, 20) for _ in texts]
    for at in chance.sample(range(200), 10):
        gold[at].append(Span(1, 2, "RARE"))
    places = assign_folds(texts, gold, 5, {})
    counts = Counter(
        (places[fingerprint(text)], span.type)
        for text, spans in zip(texts, gold, strict=True)
        for span in spans
    )
    assert [counts[fold, "RARE"] for fold in range(5)] == [2] * 5
    common = [counts[fold, "COMMON"] for fold in range(5)]
    assert max(common) < 1.1 * min(common)


@pytest.mark.parametrize(
    "edit",
    [
        str.upper,
        lambda text: text.replace(" ", "\xa0 ").replace("«", '"'),
        lambda text: "Срочно! " + text.replace("сообщил", "сказал") + " Следите за новостями.",
        lambda text: text[: len(text) * 2 // 3],
    ],
)
def test_edited_copies_are_grouped_and_different_texts_are_not(edit):
    assert copy_groups(TEXTS + [edit(text) for text in TEXTS]) == [*range(60)] * 2


def test_copies_share_a_fold():
    copies = [
        Document(f"copy-{d.id}", d.text + " Подробности позже.", d.annotations) for d in SAMPLE
    ]
    places = homes(SAMPLE + copies[::-1])
    assert all(places[d.id] == places[f"copy-{d.id}"] for d in SAMPLE)


def test_a_text_that_joins_two_folds_pulls_them_together():
    texts = [*TEXTS[:10], TEXTS[0] + " " + TEXTS[1]]
    known = {fingerprint(TEXTS[0]): 0, fingerprint(TEXTS[1]): 1}
    places = assign_folds(texts, [[]] * 11, 3, known)
    assert len({places[fingerprint(texts[at])] for at in (0, 1, 10)}) == 1


def test_appending_moves_no_text_even_without_a_history():
    assert homes(SAMPLE[:25]).items() <= homes(SAMPLE).items()


def test_the_history_keeps_folds_through_new_annotators_and_a_new_order(tmp_path):
    before = homes(sample_gold()[:30], History(tmp_path))
    after = homes(random.Random(0).sample(SAMPLE, 60), History(tmp_path))
    assert before.items() <= after.items()
    sizes = Counter(after.values()).values()
    assert max(sizes) - min(sizes) <= 2


@pytest.mark.parametrize(
    ("documents", "message"),
    [
        (SAMPLE[:2] * 5, "5 folds need 5 different texts, and the corpus has 2"),
        ([Document("1", "текст", {"a": frozenset()})], "no entities"),
        ([], "no entities"),
    ],
)
def test_a_corpus_that_cannot_be_split(documents, message):
    with pytest.raises(InputError, match=message):
        homes(documents)
