import numpy as np
import pytest

from nerkit import NerkitError, score
from nerkit.text.bio import TagSet
from nerkit.text.tokens import tokenize


@pytest.mark.parametrize("seed", range(5))
def test_the_scorer_agrees_with_seqeval(seed):
    from seqeval.metrics import classification_report
    from seqeval.scheme import IOB2

    random = np.random.default_rng(seed)
    tag_set, tokens = TagSet(("A", "B", "C")), tokenize("x " * 30)
    names = np.array(["O", "B-A", "I-A", "B-B", "I-B", "B-C", "I-C"])
    gold = random.integers(0, 7, (20, 30))
    guessed = np.where(random.random(gold.shape) < 0.2, random.integers(0, 7, gold.shape), gold)
    spans = [[tag_set.decode(tokens, tags) for tags in side] for side in (gold, guessed)]
    tags = [[names[tag_set.encode(tokens, text)].tolist() for text in side] for side in spans]

    ours = score(*spans)
    theirs = classification_report(*tags, mode="strict", scheme=IOB2, output_dict=True)
    assert ours.macro == pytest.approx(100 * theirs["macro avg"]["f1-score"])
    assert ours.micro == pytest.approx(100 * theirs["micro avg"]["f1-score"])
    for kind, counts in ours.types.items():
        assert counts.precision == pytest.approx(100 * theirs[kind]["precision"])
        assert counts.recall == pytest.approx(100 * theirs[kind]["recall"])


def test_a_span_in_another_text_is_wrong():
    assert score([{(0, 1, "A")}, set()], [set(), {(0, 1, "A")}]).value == 0


def test_unequal_numbers_of_texts_are_refused():
    with pytest.raises(NerkitError, match="2 texts, got 1"):
        score([set(), set()], [set()])
