"""Setting aside the work that says nothing about where entities are."""

from __future__ import annotations

from dataclasses import replace
from statistics import median
from typing import Sequence

from nerkit.documents import Document
from nerkit.text.spans import Span, outermost

_BLANKET_SHARE = 0.6  # of a text's characters; words with the spaces left out cover about 0.8
_BLANKET_TIMES = 3  # and this many times what annotators usually cover
_BLANKET_LEAST_LENGTH = 100  # a headline may well be all names


def usable(documents: Sequence[Document]) -> list[Document]:
    """The corpus without annotators who never mark anything, and readings that mark nearly all."""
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
    modest = [share for share in usual.values() if share <= _BLANKET_SHARE]
    bar = max(_BLANKET_SHARE, _BLANKET_TIMES * median(modest or usual.values()))

    def counts(who: str, share: float, text: str) -> bool:
        judged = share if len(text) >= _BLANKET_LEAST_LENGTH else usual.get(who, 0)
        return who in usual and judged <= bar

    return [
        replace(
            document,
            annotations={
                who: spans
                for who, spans in document.annotations.items()
                if counts(who, text[who], document.text)
            },
        )
        for document, text in zip(documents, shares)
    ]


def _covered(spans: frozenset[Span], text: str) -> float:
    return sum(span.end - span.start for span in outermost(spans)) / max(len(text), 1)


def is_settled(documents: Sequence[Document]) -> bool:
    """Whether there is nothing to merge: one annotator, or several who are seen never to differ."""
    if len({who for document in documents for who in document.annotations}) <= 1:
        return True
    if any(len(set(document.annotations.values())) > 1 for document in documents):
        return False
    checked = {who for each in documents if len(each.annotations) > 1 for who in each.annotations}
    return all(
        who in checked or not spans for each in documents for who, spans in each.annotations.items()
    )


def as_given(document: Document) -> frozenset[Span]:
    """The spans of a document of a settled corpus."""
    return next(iter(document.annotations.values()), frozenset())
