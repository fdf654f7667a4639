"""Tokens with exact offsets.

Tokens are as small as an entity's edge can need: hyphens, digits and a capital after a small
letter all split, so «экс-Beatles», «2000-х» and «сказалИванов» can be tagged in part.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np
import regex

from nerkit.text.spelling import respelled

GLUED, SPACE, LINE_BREAK = range(3)

# Stress marks and soft hyphens stay inside their word; other invisible characters part words.
_SMALL = r"\p{Ll}\p{Lo}\p{Lm}"
_INSIDE = r"\p{M}\xad"
_TOKEN = regex.compile(
    rf"([{_SMALL}][{_SMALL}{_INSIDE}]*"
    rf"|[\p{{Lu}}\p{{Lt}}][\p{{Lu}}{_INSIDE}]*[{_SMALL}{_INSIDE}]*"
    r"|\d+"
    r"|[^\s\p{Cc}\p{Cf}]\p{M}*)"
)
_SPACE = regex.compile(r"[\s\p{Cc}]")
_LINE_BREAK = regex.compile(r"[\n-\r\x85\u2028\u2029]")
_DIGIT = regex.compile(r"\d")


@dataclass(frozen=True, eq=False)
class Tokens:
    """``words[i]`` is ``text[starts[i]:ends[i]]``, and ``gaps[i]`` is what lies before it."""

    text: str
    words: list[str]
    gaps: list[str]
    starts: np.ndarray
    ends: np.ndarray

    def __len__(self) -> int:
        return len(self.words)

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The range of the tokens that touch these characters; empty if there are none."""
        return int(self.ends.searchsorted(start, "right")), int(self.starts.searchsorted(end))


def tokenize(text: str) -> Tokens:
    parts = _TOKEN.split(text)
    edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
    return Tokens(text, parts[1::2], parts[:-1:2], edges[:-1:2].copy(), edges[1::2].copy())


@functools.lru_cache(maxsize=1024)
def gap_kind(gap: str) -> int:
    return LINE_BREAK if _LINE_BREAK.search(gap) else SPACE if _SPACE.search(gap) else GLUED


def plain(word: str) -> str:
    """A word as models see it: letters composed, stress marks and soft hyphens gone."""
    # No library takes half a surrogate pair.
    return word if word.isascii() else respelled(word).encode(errors="ignore").decode() or "?"


def zero_digits(text: str) -> str:
    return _DIGIT.sub("0", text)
