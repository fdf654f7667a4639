"""brat standoff: NAME.txt holds a text, and NAME.ann its annotations."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Iterable, NamedTuple
from urllib.parse import quote, unquote

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats.decoding import BOM, read_text
from nerkit.formats.offsets import PROBABLY_CHARACTERS, Mention, is_quoted_whole, locate
from nerkit.formats.records import ANNOTATOR_PREFIX, GOLD, TAGGER, Tally, one_word, readings
from nerkit.text.spans import Span

_ENTITY = re.compile(r"(T\S*)\s+(\S+) +(\d+ +\d+(?: *; *\d+ +\d+)*)(?:[\t ](.*))?", re.DOTALL)
_NOTE = re.compile(r"#\S*\s+\S+ +(\S+)\s?(.*)", re.DOTALL)
_OTHER = re.compile(r"(\*|[REAMN]\S*)\s+\S+\s*\S")
_OTHER_NAMES = {
    "R": "relations",
    "*": "relations",
    "E": "events",
    "A": "attributes",
    "M": "attributes",
    "N": "normalisations",
}
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f%/\\:*?"<>|]|^\.')


class BratEntity(NamedTuple):
    span: Span
    notes: tuple[str, ...]  # some corpora keep a code or a link here


def read_entities(
    path: Path, text: str, *, encoding: str | None = None, tally: Tally | None = None
) -> list[BratEntity]:
    """The contiguous entities of an .ann file, checked against their text, with their notes."""
    tally = Tally() if tally is None else tally
    names, mentions = [], []
    notes: dict[str, list[str]] = {}
    for number, line in enumerate(_lines(path, encoding), 1):
        line, place = line.lstrip(f"{BOM} \t"), f"{path}: line {number}"
        if entity := _ENTITY.fullmatch(line):
            name, kind, offsets, quoted = entity.groups()
            edges = re.findall(r"\d+", offsets)
            mention = Mention(
                edges[0], edges[-1], unquote(kind), quoted and quoted.strip("\t"), place
            )
            if _has_gaps(text, edges) and not is_quoted_whole(text, mention):
                tally["discontinuous spans left out"] += 1
                continue
            names.append(name)
            mentions.append(mention)
        elif note := _NOTE.fullmatch(line):
            notes.setdefault(note[1], []).append(note[2].strip())
        elif _OTHER.match(line):
            tally[f"{_OTHER_NAMES[line[0]]} left out"] += 1
        elif line.strip():
            raise InputError(
                f"{place}: expected ID<tab>TYPE START END<tab>TEXT, or another brat annotation, "
                f"got {line!r:.60}"
            )
    tally["notes left out"] += sum(map(len, notes.values()))
    spans = locate(text, mentions, tally, PROBABLY_CHARACTERS)
    return [BratEntity(span, tuple(notes.get(name, ()))) for name, span in zip(names, spans)]


def declared_types(folder: Path, encoding: str | None) -> frozenset[str] | None:
    """The entity types that the folder's annotators were offered, if it has a list of its own."""
    path = folder / "annotation.conf"
    if not path.is_file():
        return None
    section = re.search(
        r"\[(?:entities|spans)\](.*?)(?:^\s*\[|\Z)", "\n".join(_lines(path, encoding)), re.S | re.M
    )
    names = re.findall(r"^[ \t]*([^\s#<!-]\S*)", section[1] if section else "", re.M)
    return frozenset(map(unquote, names)) or None


def _lines(path: Path, encoding: str | None) -> list[str]:
    return re.split("\r\n?|\n", read_text(path, encoding))


def _has_gaps(text: str, edges: list[str]) -> bool:
    """brat cuts an entity at each line break, and such pieces are one span."""
    cuts = [int(edge[:15]) for edge in edges[1:-1]]
    return any(end > start or text[end:start].strip() for end, start in zip(cuts[::2], cuts[1::2]))


def write(documents: Iterable[Document], folder: Path, tally: Tally) -> None:
    """Texts of one annotator lie in the folder itself; several annotators get a folder each."""
    folder.mkdir()
    kinds: set[str] = set()
    homes: dict[str | None, Path] = {None: folder}
    for document in documents:
        tally["confidences left out"] += len(document.confidences)
        for who, spans in readings(document):
            if who is not None and who not in homes:
                homes[who] = folder / _file_name(ANNOTATOR_PREFIX + who)
                homes[who].mkdir()
            name = _file_name(document.id)
            _create(homes[who] / f"{name}.txt", document.text)
            if who is not None:
                spans = [span._replace(type=one_word(span.type)) for span in spans]
                kinds.update(span.type for span in spans)
                lines = (_line(number, span, document.text) for number, span in enumerate(spans, 1))
                _create(homes[who] / f"{name}.ann", "".join(lines))
    del homes[None]
    if len(homes) == 1:
        ((who, home),) = homes.items()
        tally["annotator's name left out"] += who not in (GOLD, TAGGER)
        with os.scandir(home) as files:  # one at a time, so that memory stays flat
            for file in files:
                Path(file).rename(folder / file.name)
        home.rmdir()
    sections = ["[entities]", *sorted(kinds), "[relations]", "[events]", "[attributes]", ""]
    _create(folder / "annotation.conf", "\n".join(sections))


def _file_name(name: str) -> str:
    return _UNSAFE_IN_NAMES.sub(lambda match: quote(match[0], "").replace(".", "%2E"), name)


def _create(path: Path, content: str) -> None:
    try:
        with path.open("x", encoding="utf-8", newline="") as file:
            file.write(content)
    except FileExistsError:
        raise InputError(f"two texts would share the file name {path.name!r}") from None


def _line(number: int, span: Span, text: str) -> str:
    """A line cannot hold a line break, so an entity with one is written in pieces."""
    pieces, start = [], span.start
    for gap in re.compile(r"[\r\n]+").finditer(text, span.start, span.end):
        pieces.append((start, gap.start()))
        start = gap.end()
    pieces.append((start, span.end))
    offsets = ";".join(f"{first} {last}" for first, last in pieces)
    quoted = " ".join(text[first:last] for first, last in pieces)
    return f"T{number}\t{span.type} {offsets}\t{quoted}\n"
