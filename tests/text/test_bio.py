import itertools

import numpy as np
import pytest

from nerkit.text.bio import TagSet, count_misfits
from nerkit.text.chain import forward_backward, viterbi
from nerkit.text.decoding import best_tags, find_entities
from nerkit.text.spans import Span
from nerkit.text.tokens import tokenize

TAGS = TagSet(("A", "B"))
NAMES = ["O", "B-A", "I-A", "B-B", "I-B"]


def legal(path):
    names = ["O", *(NAMES[tag] for tag in path)]
    return all(b[0] != "I" or a[1:] == b[1:] for a, b in zip(names, names[1:]))


def legal_paths(length):
    return [path for path in itertools.product(range(5), repeat=length) if legal(path)]


def test_spans_survive_tags():
    tokens = tokenize("Анна Иванова Пётр, ООО «Луч»")
    spans = [Span(0, 12, "A"), Span(13, 17, "A"), Span(19, 28, "B")]
    assert TAGS.encode(tokens, spans).tolist() == [1, 2, 1, 0, 3, 4, 4, 4]
    assert TAGS.decode(tokens, TAGS.encode(tokens, spans)) == spans


def test_a_stray_inside_tag_begins_an_entity():
    found = TAGS.decode(tokenize("a b c d"), np.array([2, 2, 4, 0]))
    assert found == [Span(0, 3, "A"), Span(4, 5, "B")]


def test_misfits_are_snapped_and_counted():
    tokens = tokenize("Анна Иванова  ушла")
    spans = [Span(1, 11, "A"), Span(12, 14, "A"), Span(5, 12, "B")]
    assert TAGS.decode(tokens, TAGS.encode(tokens, spans)) == [Span(0, 12, "A")]
    assert count_misfits(tokens, spans) == {"snapped": 1, "blank": 1, "overlapping": 1}


def test_rival_spans_share_a_token():
    shares = TAGS.encode_soft(tokenize("в мае"), {Span(0, 5, "A"): 0.6, Span(2, 5, "A"): 0.3})
    np.testing.assert_allclose(shares, [[0.4, 0.6, 0, 0, 0], [0.1, 0.3, 0.6, 0, 0]], atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_chain_agrees_with_enumeration(seed):
    random = np.random.default_rng(seed)
    lengths = np.array([4, 1, 3])
    scores = random.normal(0, 3, (4, 3, 5))
    transitions = random.normal(size=(5, 5))
    for a, b in itertools.product(range(5), repeat=2):
        if b in (2, 4) and a not in (b, b - 1):
            transitions[a, b] = -np.inf
    posterior = forward_backward(scores, lengths, transitions)
    best = viterbi(scores, lengths, transitions)

    counts = np.zeros((5, 5))
    for row, length in enumerate(lengths):
        paths = legal_paths(length)
        weights = np.exp(
            [
                scores[range(length), row, p].sum() + transitions[(0, *p[:-1]), p].sum()
                for p in paths
            ]
        )
        marginals = np.zeros((4, 5))
        for path, share in zip(paths, weights / weights.sum()):
            marginals[range(length), path] += share
            np.add.at(counts, ((0, *path[:-1]), path), share)
        assert posterior.log_partition[row] == pytest.approx(np.log(weights.sum()))
        np.testing.assert_allclose(posterior.marginals[:, row], marginals, atol=1e-9)
        assert tuple(best[:length, row]) == paths[weights.argmax()]
    np.testing.assert_allclose(posterior.transition_counts, counts, atol=1e-9)


@pytest.mark.parametrize("seed", range(10))
def test_decoding_finds_each_texts_likeliest_legal_tags(seed):
    probabilities = np.random.default_rng(seed).dirichlet([0.6] * 5, 8)
    offsets = np.array([0, 3, 3, 4, 8])
    tags = best_tags(probabilities, offsets)
    for start, stop in zip(offsets, offsets[1:]):
        rows = probabilities[start:stop]
        expected = max(legal_paths(len(rows)), key=lambda p: rows[range(len(p)), list(p)].prod())
        assert tuple(tags[start:stop]) == expected


def test_confidence_is_the_weakest_decision():
    probabilities = np.array(
        [[0.1, 0.9, 0, 0, 0], [0.2, 0, 0.8, 0, 0], [0.7, 0, 0.3, 0, 0], [0, 0, 0, 0.6, 0.4]]
    )
    first, empty, last = find_entities(
        [tokenize(t) for t in ("a b c", "", "d")], probabilities, TAGS
    )
    assert first == [(0, 3, "A", pytest.approx(0.7))]
    assert (empty, last) == ([], [(0, 1, "B", pytest.approx(0.6))])
