"""Corpora whose labels are the letters that hide each party of a case: AA, BB and so on."""

from __future__ import annotations

import dataclasses
import re
from typing import Sequence

from nerkit.documents import Document

PARTY = "PARTY"
is_letters = re.compile(r"([A-ZÑ])\1{1,2}").fullmatch


def letters_as_parties(documents: Sequence[Document]) -> Sequence[Document]:
    """Who is AA differs from text to text, so for a tagger all such labels are one type."""
    kinds = {s.type for d in documents for spans in d.annotations.values() for s in spans}
    if "AA" not in kinds:
        return documents

    def renamed(kind: str) -> str:
        return PARTY if is_letters(kind) else kind

    return [
        dataclasses.replace(
            document,
            annotations={
                who: frozenset(span._replace(type=renamed(span.type)) for span in spans)
                for who, spans in document.annotations.items()
            },
            types=document.types and frozenset(map(renamed, document.types)),
        )
        for document in documents
    ]
