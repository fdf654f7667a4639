"""What a coder learns from, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Mapping, NamedTuple, Tuple

CodeList = Mapping[str, Tuple[str, ...]]  # each valid code's descriptions, if it has any


class CodedMention(NamedTuple):
    start: int
    end: int
    code: str


@dataclass(frozen=True)
class CodedDocument:
    """A code is spelled one way throughout a corpus and its code list."""

    id: str
    text: str
    codes: frozenset[str]
    mentions: tuple[CodedMention, ...] | None = None  # None: they were not annotated


class Suggestion(NamedTuple):
    """A code, a score from 0 to 1, and the offsets of the passage that supports it."""

    code: str
    score: float
    start: int
    end: int
