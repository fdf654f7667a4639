"""One set of labels from several annotators'. NumPy loads only where a model has to be fitted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Sequence, Tuple

from nerkit.annotators.screening import as_given, is_settled, usable
from nerkit.annotators.votes import best_spans, vote
from nerkit.documents import Document, LabelledText
from nerkit.settings.labels import MergeSettings
from nerkit.text.spans import Span

if TYPE_CHECKING:
    import numpy as np

    from nerkit.text.bio import TagSet

Voice = Tuple["TagSet", Sequence["np.ndarray"]]
_LEAST_MARKS = 50  # with fewer there is nothing to fit a model to, and a vote decides


def merge(
    documents: Sequence[Document],
    settings: MergeSettings | None = None,
    *,
    voice: Voice | None = None,
) -> list[LabelledText]:
    """Candidate spans with probabilities for each document, in order.

    ``voice`` is a tagger's tag set and its [tokens, tags] probabilities for each document. The
    tagger must not have trained on the text it speaks of. Only ``habits`` listens to it.
    """
    method = (settings or MergeSettings()).method
    if method not in ("habits", "dawid-skene"):
        return [vote(document, method) for document in documents]
    documents = usable(documents)
    if is_settled(documents):
        return [LabelledText.certain(document.text, as_given(document)) for document in documents]
    if _is_tiny(documents):
        return [vote(document, "majority") for document in documents]

    from nerkit.annotators import dawid_skene, habits
    from nerkit.annotators.corpus import Corpus

    corpus = Corpus(documents)
    if method == "dawid-skene":
        return dawid_skene.merge(corpus)
    return corpus.labelled(*habits.fit(corpus, voice and corpus.aligned(*voice)))


def needs_voice(documents: Sequence[Document], settings: MergeSettings) -> bool:
    """Whether a tagger's opinion could change the merged labels."""
    documents = usable(documents)
    return settings.method == "habits" and not (is_settled(documents) or _is_tiny(documents))


def _is_tiny(documents: Sequence[Document]) -> bool:
    marks = sum(len(spans) for document in documents for spans in document.annotations.values())
    return marks < _LEAST_MARKS


def reference(documents: Sequence[Document]) -> list[frozenset[Span]]:
    """What stands for gold when a corpus is scored against. No setting or tagger affects it."""
    documents = usable(documents)
    if is_settled(documents):
        return [as_given(document) for document in documents]
    return [frozenset(best_spans(labelled)) for labelled in merge(documents)]
