"""Which codes are learned, and how each is spelled."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import Callable, Collection, Sequence

from nerkit.coding.documents import CodedDocument, CodeList
from nerkit.coding.scoring import code_key
from nerkit.settings.coding import CodingSettings


def in_one_spelling(
    documents: Sequence[CodedDocument], code_list: CodeList | None
) -> tuple[list[CodedDocument], CodeList | None]:
    """Spell each code as the list does, or else as most documents do."""
    used = Counter(code for document in documents for code in document.codes)
    spellings: dict[str, str] = {}

    def spelled(code: str) -> str:
        return spellings.setdefault(code_key(code), code)

    merged: dict[str, tuple[str, ...]] = {}
    for code, descriptions in (code_list or {}).items():
        merged[spelled(code)] = (*merged.get(spelled(code), ()), *descriptions)
    for code in sorted(used, key=lambda code: (-used[code], code)):
        spelled(code)
    return [_respelled(d, spelled) for d in documents], None if code_list is None else merged


def _respelled(document: CodedDocument, spelled: Callable[[str], str]) -> CodedDocument:
    mentions = document.mentions and tuple(
        mention._replace(code=spelled(mention.code)) for mention in document.mentions
    )
    return replace(document, codes=frozenset(map(spelled, document.codes)), mentions=mentions)


def rare_and_frequent(
    documents: Sequence[CodedDocument], settings: CodingSettings
) -> tuple[set[str], set[str]]:
    """The codes that ``min_documents`` and ``max_share`` leave out."""
    counts = Counter(code for document in documents for code in document.codes)
    return (
        {code for code, count in counts.items() if count < settings.min_documents},
        {code for code, count in counts.items() if count / len(documents) > settings.max_share},
    )


def without(documents: Sequence[CodedDocument], codes: Collection[str]) -> list[CodedDocument]:
    left_out = frozenset(codes)
    return [replace(document, codes=document.codes - left_out) for document in documents]
