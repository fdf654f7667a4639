"""Stretches of text, in Python string indices with the end exclusive."""

from __future__ import annotations

from typing import Iterable, NamedTuple, TypeVar


class Span(NamedTuple):
    start: int
    end: int
    type: str


class Entity(NamedTuple):
    """A span that a tagger found, with its confidence from 0 to 1."""

    start: int
    end: int
    type: str
    confidence: float

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.type)


AnySpan = TypeVar("AnySpan", Span, Entity)


def outermost(spans: Iterable[AnySpan]) -> list[AnySpan]:
    """Spans in text order without overlaps: the earlier one wins, then the longer."""
    kept: list[AnySpan] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.type)):
        if not kept or span.start >= kept[-1].end:
            kept.append(span)
    return kept
