"""Agreement between annotators, and merging their labels."""

from __future__ import annotations

from collections import Counter
from typing import Sequence

from nerkit.documents import Document, LabelledText
from nerkit.settings.labels import MergeSettings


def merge(documents: Sequence[Document], settings: MergeSettings) -> list[LabelledText]:
    """One set of labels for each document, in order."""
    merged = []
    for document in documents:
        votes = Counter(span for spans in document.annotations.values() for span in spans)
        voters = len(document.annotations)
        needed = {"majority": voters / 2, "union": 1, "intersection": voters}[settings.method]
        merged.append(LabelledText.certain(document.text, (s for s in votes if votes[s] >= needed)))
    return merged
