"""Does a noisy corpus's reference put systems in the order that gold does?"""

from collections.abc import Sequence
from itertools import combinations
from typing import get_args

import numpy as np
from scipy import sparse, special
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import SGDClassifier

from nerkit.annotators import best_spans, merge, reference
from nerkit.documents import Document
from nerkit.scoring import Spans, score
from nerkit.settings.labels import MergeMethod, MergeSettings
from nerkit.taggers.dictionary import DictionaryTagger
from nerkit.text.bio import TagSet
from nerkit.text.decoding import find_entities
from nerkit.text.spans import Span
from nerkit.text.tokens import Tokens, tokenize, zero_digits
from nerkit_tools.cli._output import print_table

_CLEAR_GAP = 2.0
_WINDOWS = (0, 1, 2)  # a linear tagger that sees more neighbours is a stronger one


def print_order(corpora: dict[str, tuple[list[Document], list[frozenset[Span]]]]) -> None:
    """Train on two thirds of each corpus, and score the rest against gold and each reference."""
    rows = []
    for name, (documents, gold) in corpora.items():
        cut = 2 * len(documents) // 3
        systems = _systems(documents[:cut], [document.text for document in documents[cut:]])
        true = [score(gold[cut:], found).value for found in systems]
        pairs = [
            (one, other)
            for one, other in combinations(range(len(true)), 2)
            if abs(true[one] - true[other]) >= _CLEAR_GAP
        ]
        votes = [frozenset(each.spans) for each in merge(documents, MergeSettings("majority"))]
        for title, spans in (("nerkit's", reference(documents)), ("majority vote", votes)):
            seen = [score(spans[cut:], found).value for found in systems]
            gaps = np.array([(true[a] - true[b], seen[a] - seen[b]) for a, b in pairs])
            wrong = int((gaps.prod(axis=1) <= 0).sum())
            error = float(np.abs(gaps[:, 0] - gaps[:, 1]).max())
            rows.append((name, title, len(systems), len(pairs), wrong, error))
    header = ("corpus", "reference", "systems", "pairs 2 apart", "wrong order", "worst gap error")
    print_table(header, rows)


def _systems(training: Sequence[Document], texts: Sequence[str]) -> list[Sequence[Spans]]:
    """The predictions of the dictionary, and of each linear tagger on each method's labels."""
    known, unseen = [tokenize(d.text) for d in training], [tokenize(text) for text in texts]
    features = [(_features(known, window), _features(unseen, window)) for window in _WINDOWS]
    systems: list[Sequence[Spans]] = [DictionaryTagger.fit(training).predict(texts)]
    for method in get_args(MergeMethod):
        labels = [best_spans(labelled) for labelled in merge(training, MergeSettings(method))]
        tag_set = TagSet.of(span for spans in labels for span in spans)
        tags = np.concatenate(list(map(tag_set.encode, known, labels)))
        for inputs, questions in features:
            tagger = SGDClassifier("log_loss", alpha=1e-6, max_iter=4, tol=None, random_state=0)
            scores = tagger.fit(inputs, tags).decision_function(questions)
            systems.append(find_entities(unseen, special.softmax(scores, axis=1), tag_set))
    return systems


def _features(texts: Sequence[Tokens], window: int) -> sparse.csr_matrix:
    words = [zero_digits(word) for tokens in texts for word in tokens.words]
    own = FeatureHasher(2**16, input_type="string").transform(
        (word.lower(), f"<{word[:4]}", f"{word[-3:]}>", f"{word.istitle()} {word.isupper()}")
        for word in words
    )
    rows = np.arange(len(words))
    return sparse.hstack([own[np.roll(rows, step)] for step in range(-window, window + 1)]).tocsr()
