"""Agreement between annotators, and merging their labels."""

from __future__ import annotations

from collections import Counter
from typing import Any, Sequence

from nerkit.documents import Document, LabelledText
from nerkit.settings.labels import MergeSettings
from nerkit.text.spans import Span, outermost


def merge(
    documents: Sequence[Document], settings: MergeSettings, *, voice: Any = None
) -> list[LabelledText]:
    """One set of labels for each document, in order."""
    merged = []
    for document in documents:
        votes = Counter(span for spans in document.annotations.values() for span in spans)
        voters = len(document.annotations)
        needed = {"union": 1, "intersection": voters}.get(settings.method, voters / 2)
        merged.append(LabelledText.certain(document.text, (s for s in votes if votes[s] >= needed)))
    return merged


def best_spans(labelled: LabelledText) -> list[Span]:
    """The likeliest reading of a text: spans in order and without overlaps."""
    return outermost(span for span, chance in labelled.spans.items() if chance >= 0.5)


def needs_voice(documents: Sequence[Document], settings: MergeSettings) -> bool:
    """Whether a tagger's opinion could change the merged labels."""
    annotators = {who for document in documents for who in document.annotations}
    return settings.method == "habits" and len(annotators) > 1


def reference(documents: Sequence[Document]) -> list[frozenset[Span]]:
    """What stands for gold when a corpus is scored against."""
    return [frozenset(text.spans) for text in merge(documents, MergeSettings("majority"))]
