"""Merging by counting the annotators who gave exactly the same span."""

from __future__ import annotations

from collections import Counter
from typing import Iterable, Mapping

from nerkit.documents import Document, LabelledText
from nerkit.text.spans import Span

# F1 is highest when spans are kept from about half its value upwards, and so below even odds.
_LEAST_BEST = 0.45


def vote(document: Document, method: str) -> LabelledText:
    """Keep what at least half, any or all of the annotators gave. Votes settle overlaps."""
    votes = Counter(span for spans in document.annotations.values() for span in spans)
    voters = len(document.annotations)
    if len(set(document.annotations.values())) <= 1:
        return LabelledText.certain(document.text, votes)
    needed = {"majority": voters / 2, "union": 1, "intersection": voters}[method]
    return LabelledText.certain(
        document.text, _strongest((span for span in votes if votes[span] >= needed), votes)
    )


def best_spans(labelled: LabelledText) -> list[Span]:
    """The likeliest reading of a text: spans in order and without overlaps."""
    chances = labelled.spans
    return _strongest((span for span in chances if chances[span] >= _LEAST_BEST), chances)


def _strongest(spans: Iterable[Span], strength: Mapping[Span, float]) -> list[Span]:
    """Of spans that overlap, the stronger stays, then the longer."""
    ranked = sorted(spans, key=lambda span: (-strength[span], span.start - span.end, span))
    taken = bytearray(max((span.end for span in ranked), default=0))
    kept = []
    for span in ranked:
        if taken.find(1, span.start, span.end) < 0:
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            kept.append(span)
    return sorted(kept)
