"""The ways in which tools count a text's offsets, other than by Python's characters."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from itertools import accumulate, product
from typing import Any, Iterator, NamedTuple

from nerkit.formats.decoding import BOM

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class Counting(NamedTuple):
    """How a tool saw a text. Editors and git change texts after their offsets were counted."""

    first: int = 0  # 1 if it counted a byte-order mark that is gone, -1 if it skipped one
    line_end: int | None = None  # what a line end counted for, if not its length
    composed: bool = False  # a letter and its combining mark were one character
    utf16: bool = False  # an emoji counted for two

    def offsets(self, text: str) -> list[int]:
        """The tool's offset for each index of the text, and for its end."""
        widths = [1 + (self.utf16 and character > "\uffff") for character in text]
        if self.line_end is not None:
            for match in re.finditer("\r?\n", text):
                widths[match.start()] += self.line_end - len(match.group())
        if self.composed:
            for at in range(1, len(text)):
                if len(unicodedata.normalize("NFC", text[at - 1 : at + 1])) == 1:
                    widths[at - 1] = 0
        return list(accumulate(widths, initial=self.first))


def index_of(offset: Any, offsets: list[int]) -> Any:
    """What is no offset of this text comes out as no index of it."""
    if type(offset) is not int:
        return offset
    return offset if offset < 0 else bisect_left(offsets, offset)


def has_astral(text: str) -> bool:
    """Whether the text has characters, such as emoji, that are two UTF-16 units."""
    return _ASTRAL.search(text) is not None


def other_countings(text: str, *, of_lost_characters: bool = False) -> Iterator[Counting]:
    """Those that could matter for this text, and if asked, for one that had a mark or CRLF."""
    firsts = [-1] if text.startswith(BOM) else [1] * of_lost_characters
    line_ends = [1] if "\r\n" in text else [2] * of_lost_characters
    composed = [True] * (not unicodedata.is_normalized("NFC", text))
    utf16 = [True] * has_astral(text)
    ways = product([0, *firsts], [None, *line_ends], [False, *composed], [False, *utf16])
    return (Counting(*way) for way in ways if any(way))
