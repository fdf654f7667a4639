"""A text on its way to a tagger: with each annotator's spans, then with merged labels."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Iterable, Mapping

from nerkit.errors import InputError
from nerkit.text.spans import Span


class _Scoped:
    types: frozenset[str] | None

    def covers(self, kind: str) -> bool:
        """Whether the text was annotated for this type, so that no span of it means none."""
        return self.types is None or kind in self.types


@dataclass(frozen=True)
class Document(_Scoped):
    """A text and the spans of each annotator who read it. An empty set means "saw none"."""

    id: str
    text: str
    annotations: Mapping[str, frozenset[Span]] = field(default_factory=dict)
    confidences: Mapping[Span, float] = field(default_factory=dict)  # from a tagger or a merge
    types: frozenset[str] | None = None  # the only ones that it was annotated for; None: all


@dataclass(frozen=True)
class LabelledText(_Scoped):
    """A text and candidate spans, each with the probability that it is an entity.

    Candidates may overlap, as rival readings do; those over one character sum to at most one.
    """

    text: str
    spans: Mapping[Span, float]
    types: frozenset[str] | None = None

    @classmethod
    def certain(cls, text: str, spans: Iterable[Span]) -> LabelledText:
        return cls(text, dict.fromkeys(sorted(spans), 1.0))


def fingerprint(text: str) -> str:
    """A key shared by copies of a text that differ only in case, spacing, punctuation or ё."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("ё", "е")
    return hashlib.sha256(re.sub(r"[\W_]+", "", folded).encode()).hexdigest()[:20]


def checked_texts(texts: Iterable[Any]) -> list[str]:
    if isinstance(texts, str):
        raise InputError("expected a list of texts, got a single string")
    listed = list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise InputError(f"text {number} must be a string, got {type(text).__name__}")
    return listed


def checked_span(values: Any, text: str, place: str) -> Span:
    """Make a span of a user's ``(start, end, type)``, or say what is wrong at ``place``."""
    if not isinstance(values, (tuple, list)) or len(values) != 3:
        raise InputError(f"{place}: an entity must be (start, end, type), got {values!r:.80}")
    start, end, kind = values
    plain = type(start) is type(end) is int  # much quicker than the general test
    if not plain and any(isinstance(at, bool) or not isinstance(at, Integral) for at in values[:2]):
        raise InputError(f"{place}: offsets must be whole numbers, got {start!r:.40}, {end!r:.40}")
    if not isinstance(kind, str) or not kind.strip():
        raise InputError(f"{place}: an entity's type must be a name, got {kind!r:.40}")
    if not 0 <= start < end <= len(text):
        raise InputError(
            f"{place}: entity ({start}, {end}) is empty or outside the text "
            f"of {len(text)} characters"
        )
    return Span(int(start), int(end), kind.strip())


def documents_from_pairs(records: Iterable[Any], source: str) -> list[Document]:
    """Check ``(text, {annotator: entities})`` pairs, as the grader gives a corpus."""
    return [_from_pair(record, number, source) for number, record in enumerate(records, 1)]


def _from_pair(record: Any, number: int, source: str) -> Document:
    place = f"{source}: record {number}"
    if not (
        isinstance(record, (tuple, list))
        and len(record) == 2
        and isinstance(record[0], str)
        and isinstance(record[1], Mapping)
        and all(isinstance(spans, Iterable) for spans in record[1].values())
    ):
        raise InputError(f"{place}: expected (text, {{annotator: entities}}), got {record!r:.80}")
    text, annotations = record
    return Document(
        str(number),
        text,
        {
            str(who): frozenset(checked_span(span, text, f"{place}, {who}") for span in spans)
            for who, spans in annotations.items()
        },
    )
