"""A corpus's entity types: one spelling for each, and only those that were asked for."""

from __future__ import annotations

import dataclasses
import re
import unicodedata
from collections import Counter
from typing import Callable, Iterable, Mapping

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats.records import Tally, clean_name
from nerkit.text.spans import Span


def keep_spans(document: Document, kept: Mapping[str, Iterable[Span]]) -> Document:
    """The document with only these of each annotator's spans."""
    annotations = {who: frozenset(spans) for who, spans in kept.items()}
    left = frozenset().union(*annotations.values())
    confidences = {span: value for span, value in document.confidences.items() if span in left}
    return dataclasses.replace(document, annotations=annotations, confidences=confidences)


def spelled_alike(corpus: list[Document], wanted: set[str], tally: Tally) -> list[Document]:
    """A stray "Person" among "PERSON" would be learned and scored as a type of its own."""
    counts = _counts(corpus)
    usual: dict[str, str] = {}
    for kind in sorted(counts, key=lambda kind: (kind not in wanted, -counts[kind], kind)):
        usual.setdefault(_key(kind), clean_name(kind) or kind)
    odd = [kind for kind in counts if usual[_key(kind)] != kind]
    if not odd:
        return corpus
    example = f"{odd[0]!r:.40} as {usual[_key(odd[0])]!r:.40}"
    tally[f"spans whose type was respelled, such as {example}"] = sum(map(counts.__getitem__, odd))
    return [_renamed(document, lambda kind: usual.get(_key(kind), kind)) for document in corpus]


def without_idle_scopes(corpus: list[Document]) -> list[Document]:
    """A text that was annotated for every type of the corpus needs no list of them."""
    if not any(document.types for document in corpus):
        return corpus
    present = _counts(corpus).keys()
    return [
        dataclasses.replace(d, types=None) if d.types and d.types >= present else d for d in corpus
    ]


def of_types(corpus: list[Document], wanted: set[str], name: str, tally: Tally) -> list[Document]:
    kinds = _counts(corpus)
    if kinds and wanted.isdisjoint(kinds):
        raise InputError(
            f"{name} has no entity of type {' or '.join(sorted(wanted))}; "
            f"its types are {sorted(kinds)!r:.400}"
        )
    tally["spans of other types left out"] += sum(kinds[k] for k in kinds.keys() - wanted)
    absent = sorted(wanted.difference(kinds))
    tally[f"types asked for but absent ({', '.join(absent)})"] += len(absent)
    return [
        keep_spans(
            document,
            {who: [s for s in ss if s.type in wanted] for who, ss in document.annotations.items()},
        )
        for document in corpus
    ]


def _counts(corpus: list[Document]) -> Counter[str]:
    return Counter(s.type for d in corpus for spans in d.annotations.values() for s in spans)


def _key(kind: str) -> str:
    folded = unicodedata.normalize("NFKC", clean_name(kind)).casefold()
    return re.sub(r"[\s_]+", " ", folded).rstrip(" .,;:") or kind


def _renamed(document: Document, name: Callable[[str], str]) -> Document:
    def renamed(span: Span) -> Span:
        return span._replace(type=name(span.type))

    return dataclasses.replace(
        document,
        annotations={who: frozenset(map(renamed, ss)) for who, ss in document.annotations.items()},
        confidences={renamed(span): value for span, value in document.confidences.items()},
        types=document.types and frozenset(map(name, document.types)),
    )
