"""CoNLL: a token on each line, first, and its tag last. IOB1, IOB2 and BIOES read alike.

In files that nerkit writes, a middle column holds what tokens alone would lose, such as the
spacing, so that the exact text comes back.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import Iterable, Iterator, NamedTuple
from urllib.parse import unquote

from nerkit.documents import Document, checked_span
from nerkit.errors import InputError
from nerkit.formats.decoding import BOM
from nerkit.formats.records import UNNAMED, Record, unquoted_cell

DOCUMENT_START = "-DOCSTART-"
_TAG = re.compile(r"O|([BIESLU])[-_](\S+)")
_COMMENT = re.compile(r"# [\w.]+(?: \w+)? ?[=:] ")
_TAG_HEADING = re.compile(r"(?i)(?:ner|bio|iob)?[ _]?(?:tag|label)s?|ner")


class _Row(NamedTuple):
    columns: list[str]
    place: str


def looks_like(lines: Iterable[str]) -> bool:
    """Whether these first lines of a file are mostly tokens with tags."""
    rows = [_columns(line) for line in islice(lines, 50) if not line.startswith("#")]
    if rows and rows[0][:1] == [DOCUMENT_START]:
        return True
    tagged = [len(row) > 1 and bool(_TAG.fullmatch(row[-1])) for row in rows if row]
    return sum(tagged) > max(len(tagged) * 0.8, 1)


def read(lines: Iterable[str], name: str) -> Iterator[Record]:
    """A text for each -DOCSTART- line; without those, a text for each sentence."""
    header: _Row | None = None
    sentences: list[list[_Row]] = []
    numbered = None
    for block in _blocks(lines, name):
        if block[0].columns[0] == DOCUMENT_START:
            if header:
                yield _record(header, sentences)
            header, sentences = block[0], []
            continue
        if numbered is None:
            numbered = "id" not in _details(header) and _is_numbered(block)
        block = [_Row(row.columns[numbered:], row.place) for row in block]
        if header:
            sentences.append(block)
        else:
            yield _record(None, [block])
    if header:
        yield _record(header, sentences)


def _columns(line: str) -> list[str]:
    line = line.strip(f"{BOM} \t\r\n")
    if "\t" not in line:
        return re.split(" +", line) if line else []
    cells = re.split(" *\t[\t ]*", line)
    if all(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells):
        return [cell[1:-1].replace('""', '"') for cell in cells]
    return [unquoted_cell(cell) for cell in cells] if '""' in line else cells


def _blocks(lines: Iterable[str], name: str) -> Iterator[list[_Row]]:
    """Sentences, and each -DOCSTART- line on its own."""
    block: list[_Row] = []
    for number, line in enumerate(lines, 1):
        row = _Row(_columns(line), f"{name}: line {number}")
        starts = row.columns[:1] == [DOCUMENT_START]
        if starts or not row.columns:
            yield from filter(None, (block, [row] if starts else None))
            block = []
        elif len(row.columns) > 1 and _TAG.fullmatch(row.columns[-1]) and not _COMMENT.match(line):
            block.append(row)
        elif block and row.columns == ["O"] and line[0] in " \t":
            block.append(_Row(["", "O"], row.place))  # spaCy makes a token of a second space
        elif number == 1 and _TAG_HEADING.fullmatch(row.columns[-1]):
            continue
        elif not row.columns[0].startswith("#") or (block and not _COMMENT.match(line)):
            raise InputError(
                f"{row.place}: expected a token and, last, a tag such as O or B-PERSON, "
                f"got {line.strip()!r:.60}"
            )
    if block:
        yield block


def _is_numbered(sentence: list[_Row]) -> bool:
    return all(len(c) > 2 and c[0] == str(number) for number, (c, _) in enumerate(sentence, 1))


def _details(row: _Row | None) -> dict[str, str]:
    fields = row.columns[1].split("|") if row and len(row.columns) == 3 else []
    return {key: unquote(value) for key, _, value in (field.partition("=") for field in fields)}


def _record(header: _Row | None, sentences: list[list[_Row]]) -> Record:
    about = _details(header)
    parts = [about.get("before", "")]
    at = len(parts[0])
    entities: list[list] = []  # start, end, type, place
    for sentence in sentences:
        inside = None  # the type that an I tag would continue
        for row in sentence:
            details = _details(row) if "id" in about else {}
            token, tag = row.columns[0], row.columns[-1]
            prefix, kind = tag[0], unquote(tag[2:]) or None
            if kind:
                start = at - _margin(details, "lead", row)
                end = at + len(token) + _margin(details, "trail", row)
                if prefix in "IEL" and kind == inside:
                    entities[-1][1] = end
                else:
                    entities.append([start, end, kind, row.place])
            inside = kind if prefix in "BI" else None
            usual = " " if row is not sentence[-1] else "" if sentence is sentences[-1] else "\n"
            parts.append(token + details.get("after", usual))
            at += len(parts[-1])
    text = "".join(parts)
    spans = frozenset(checked_span(entity[:3], text, entity[3]) for entity in entities)
    annotations = {} if "unannotated" in about else {about.get("annotator", UNNAMED): spans}
    place = (header or sentences[0][0]).place
    return Record(Document(about.get("id", ""), text, annotations), place)


def _margin(details: dict[str, str], key: str, row: _Row) -> int:
    """How many spaces beside the token its entity takes in."""
    value = details.get(key, "0")
    if not (value.isdecimal() and len(value) < 10):
        raise InputError(f"{row.place}: {key} must be a whole number, got {value!r:.20}")
    return int(value)
