"""Setting aside the work that says nothing about where entities are."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from itertools import product
from statistics import median_low
from typing import Sequence

from nerkit.documents import Document
from nerkit.text.spans import Span, outermost

_BLANKET_SHARE = 0.6  # of a text's characters; words with the spaces left out cover about 0.8
_BLANKET_TIMES = 1.5  # and this many times what annotators usually cover
_CONTRADICTED_TIMES = 3  # or, for one reading, this many times what the others cover there
_SIGNIFICANCE = 0.01


def usable(documents: Sequence[Document]) -> list[Document]:
    """The corpus without annotators who never mark anything, and readings that mark nearly all."""
    if len({who for document in documents for who in document.annotations}) <= 1:
        return list(documents)
    shares = [
        {who: _covered(spans, document.text) for who, spans in document.annotations.items()}
        for document in documents
    ]
    by_annotator: dict[str, list[float]] = {}
    for text in shares:
        for who, share in text.items():
            by_annotator.setdefault(who, []).append(share)
    usual = {who: sum(each) / len(each) for who, each in by_annotator.items() if any(each)}
    if not usual:
        return list(documents)
    bar = max(_BLANKET_SHARE, _BLANKET_TIMES * median_low(usual.values()))

    def counts(who: str, covered: dict[str, float]) -> bool:
        # Some texts are nearly all names, so one full reading goes only if others contradict it.
        others = [share for other, share in covered.items() if other != who and other in usual]
        contradicted = covered[who] > max(bar, _CONTRADICTED_TIMES * max(others, default=1))
        return who in usual and usual[who] <= bar and not contradicted

    return [
        replace(
            document,
            annotations={
                who: spans for who, spans in document.annotations.items() if counts(who, text)
            },
        )
        for document, text in zip(documents, shares)
    ]


def _covered(spans: frozenset[Span], text: str) -> float:
    return sum(span.end - span.start for span in outermost(spans)) / max(len(text), 1)


def is_settled(documents: Sequence[Document]) -> bool:
    """Whether there is nothing to merge: one annotator, or no sign that they differ."""
    marking = {who for each in documents for who, spans in each.annotations.items() if spans}
    if any(len(set(document.annotations.values())) > 1 for document in documents):
        return False
    compared = {who for each in documents if len(each.annotations) > 1 for who in each.annotations}
    return len(marking) <= 1 or marking <= compared or not _styles_differ(documents)


def _styles_differ(documents: Sequence[Document]) -> bool:
    """Without shared texts: do annotators differ in the number or the length of their spans?"""
    types = {s.type for each in documents for spans in each.annotations.values() for s in spans}
    measures: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        text = document.text
        for (who, spans), kind in product(document.annotations.items(), types):
            words = [len(text[s.start : s.end].split()) for s in spans if s.type == kind]
            measures[kind, "density"][who].append(len(words) / max(len(text), 1))
            if words:
                measures[kind, "words"][who].append(sum(words) / len(words))

    from scipy.stats import kruskal

    for by_annotator in measures.values():
        samples = [by_annotator[who] for who in sorted(by_annotator)]
        varied = len(samples) > 1 and len({value for each in samples for value in each}) > 1
        if varied and kruskal(*samples).pvalue * len(measures) < _SIGNIFICANCE:
            return True
    return False


def as_given(document: Document) -> frozenset[Span]:
    """The spans of a document of a settled corpus."""
    return next(iter(document.annotations.values()), frozenset())
