"""Dawid and Skene's model on BIO tags: a confusion matrix per annotator, and tokens independent."""

from __future__ import annotations

import numpy as np
from scipy import sparse, special

from nerkit.annotators.corpus import Corpus, spread
from nerkit.documents import LabelledText
from nerkit.text.decoding import find_entities

_STEPS = 20
_SMOOTHING = 0.01


def merge(corpus: Corpus) -> list[LabelledText]:
    width = len(corpus.tag_set)
    given = [
        corpus.tag_set.encode(tokens, spans)
        for tokens, document in zip(corpus.tokens, corpus.documents)
        for _, spans in sorted(document.annotations.items())
    ]
    text = corpus.reading_text
    readings, tokens = spread(corpus.offsets[text], corpus.offsets[text + 1] - 1)
    # A column for each tag of each annotator.
    columns = corpus.reading_annotator[readings] * width + np.concatenate(given)
    answers = sparse.csr_matrix(
        (np.ones(len(tokens)), (tokens, columns)), (corpus.size, len(corpus.annotators) * width)
    )
    read = np.bincount(tokens, minlength=corpus.size)

    shares = answers @ np.tile(np.eye(width), (len(corpus.annotators), 1))
    shares /= np.maximum(read, 1)[:, None]
    for _ in range(_STEPS):
        counts = (answers.T @ (shares * (read > 0)[:, None])).reshape(-1, width, width) + _SMOOTHING
        confusion = np.log(counts / counts.sum(axis=1, keepdims=True)).reshape(-1, width)
        prior = np.log(counts.sum(axis=(0, 1)))
        shares = special.softmax(answers @ confusion + prior, axis=1)

    found = find_entities(corpus.tokens, shares[~corpus.blank], corpus.tag_set)
    return [
        LabelledText(corpus.documents[at].text, {each.span: each.confidence for each in found[at]})
        for at in np.argsort(corpus.order)
    ]
