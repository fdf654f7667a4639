"""What every reader yields, and the counts of what reading or writing had to change."""

from __future__ import annotations

import logging
import re
import unicodedata
from typing import Counter, Iterable, NamedTuple
from urllib.parse import quote

from nerkit.documents import Document
from nerkit.text.spans import Span

UNNAMED = ""  # the annotator of a file that names none
GOLD = "gold"  # what that annotator is called in the end
TAGGER = "nerkit"  # the annotator of predictions
ANNOTATOR_PREFIX = "annotator-"  # marks a folder as one annotator's

_INVISIBLE = "\0\x1a\xad\u200b\u200e\u200f\u2060\ufeff"
_BLANK_EDGES = re.compile(rf"^[\s{_INVISIBLE}]+|(?<![\s{_INVISIBLE}])[\s{_INVISIBLE}]+$")
_QUOTED_CELL = re.compile(r'"((?:[^"]*"")+[^"]*)"')
_log = logging.getLogger("nerkit.formats")


class Record(NamedTuple):
    """A text with some of its annotators. Its id is empty where the file gives none."""

    document: Document
    place: str


class Tally(Counter[str]):
    """Counts by phrase, such as "relations left out", for one warning in the end."""

    def warn(self, subject: object) -> None:
        if +self:
            counts = "; ".join(f"{phrase}: {count}" for phrase, count in (+self).items())
            _log.warning("%s: %s", subject, counts)


def readings(document: Document) -> Iterable[tuple[str | None, list[Span]]]:
    """Each annotator with sorted spans; a text that nobody annotated still comes once."""
    if not document.annotations:
        return [(None, [])]
    return [(who, sorted(spans)) for who, spans in document.annotations.items()]


def clean_name(name: str) -> str:
    """An id or a label as it looks, so that names which look the same are the same."""
    return name if name.isdigit() else unicodedata.normalize("NFC", _BLANK_EDGES.sub("", name))


def unquoted_cell(cell: str) -> str:
    """Spreadsheets and data frames put a cell that has quotes in quotes, and double its own."""
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def one_word(kind: str) -> str:
    """A type's name for a format whose fields are parted by spaces; ``unquote`` undoes it."""
    return re.sub(r"[\s%]", lambda match: quote(match[0]), kind)
