"""Find a corpus's files, tell their formats apart, and read their records one at a time."""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import Callable, Iterator, NamedTuple
from urllib.parse import unquote

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats import brat, conll, flat_json, label_studio
from nerkit.formats.decoding import BOM, open_text, read_text
from nerkit.formats.folders import files_in, refuse_other_than_text
from nerkit.formats.json_stream import read_values
from nerkit.formats.records import UNNAMED, Record, Tally, clean_name

CONLL_SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bioes")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TEXT_SUFFIXES = (".txt", ".text", ".md", "")
BRAT_SUFFIXES = (".ann", ".conf")
_JSON_START = re.compile(rf'{BOM}?\s*(\[\s*)?\{{\s*"')
_HEAD = 4000  # characters that show a file's format


class Source(NamedTuple):
    path: Path
    name: str  # its path inside the corpus, without the suffix
    owner: str  # its annotator, should the corpus turn out to keep annotators apart by place


def read_records(
    path: Path, encoding: str | None, tally: Tally, with_spans: bool = True
) -> Iterator[tuple[Record, Source, int]]:
    """Each record with its file and its number there."""
    is_folder = path.is_dir()
    declared_types = functools.lru_cache(maxsize=1)(brat.declared_types)
    for file in _files(path, tally) if is_folder else [_text_of(path)]:
        refuse_other_than_text(file)
        inside = file.relative_to(path) if is_folder else Path(file.name)
        is_text = file.suffix.lower() == ".txt"
        name = inside.with_suffix("").as_posix()
        owner = inside.parent.as_posix() if is_text and len(inside.parts) > 1 else name
        source = Source(file, clean_name(name), clean_name(unquote(owner)))
        annotations = _annotations_of(file)
        if annotations and with_spans:
            records = _brat_record(file, annotations, encoding, tally, declared_types)
        elif annotations:
            records = _text_record(file, encoding)
        else:
            records = _records(file, encoding, tally, with_spans, alone=not is_folder)
        for number, record in enumerate(records, 1):
            yield record, source, number


def is_plain_text(path: Path, encoding: str | None) -> bool:
    """Whether this file has annotations neither in it nor beside it."""
    refuse_other_than_text(path)
    with open_text(path, encoding) as file:
        return not _annotations_of(path) and _format(path, file.read(_HEAD)) == "text"


def _files(root: Path, tally: Tally) -> Iterator[Path]:
    for path in files_in(root):
        suffix = path.suffix.lower()
        if suffix in (".txt", *JSON_SUFFIXES, *CONLL_SUFFIXES):
            yield path
        elif suffix == ".ann":
            _text_of(path)
        elif suffix not in BRAT_SUFFIXES:
            tally["files of other kinds skipped"] += 1


def _beside(path: Path, suffix: str) -> Path | None:
    names = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
    return next((name for name in names if name.is_file()), None)


def _annotations_of(path: Path) -> Path | None:
    return _beside(path, ".ann") if path.suffix.lower() == ".txt" else None


def _text_of(path: Path) -> Path:
    """An .ann file is read through its text."""
    text = _beside(path, ".txt") if path.suffix.lower() == ".ann" and path.exists() else path
    if text is None:
        raise InputError(f"{path}: its text, {path.stem}.txt, is missing")
    return text


def _format(path: Path, head: str) -> str:
    suffix = path.suffix.lower()
    if (
        suffix in JSON_SUFFIXES + CONLL_SUFFIXES
        and not head.strip(f"{BOM} \r\n")
        and len(head) < _HEAD
    ):
        return "empty"
    if suffix in JSON_SUFFIXES or _JSON_START.match(head):
        return "json"
    return "conll" if suffix in CONLL_SUFFIXES or conll.looks_like(head.splitlines()) else "text"


def _records(
    path: Path, encoding: str | None, tally: Tally, with_spans: bool, *, alone: bool
) -> Iterator[Record]:
    with open_text(path, encoding) as file:
        format = _format(path, file.read(_HEAD))
        file.seek(0)
        if format == "json":
            for value, place in read_values(file, str(path)):
                is_task = label_studio.is_task(value)
                read = label_studio.read_task if is_task else flat_json.read_record
                yield Record(read(value, place, tally, with_spans), place)
        elif format == "conll":
            yield from conll.read(file, str(path))
        elif format == "empty" and alone:
            raise InputError(f"{path}: the file is empty")
        elif format == "empty":  # an export has one for each annotator who did nothing
            tally["empty files skipped"] += 1
        elif path.suffix.lower() in TEXT_SUFFIXES:
            yield from _text_record(path, file.encoding)
        else:
            raise InputError(
                f"{path}: not a known format; expected contest JSON, JSON lines, a Label Studio "
                "export, brat, CoNLL, or plain text named .txt"
            )


def _id_of(path: Path) -> str:
    return clean_name(unquote(path.stem))


def _text_record(path: Path, encoding: str | None) -> Iterator[Record]:
    yield Record(Document(_id_of(path), read_text(path, encoding)), str(path))


def _brat_record(
    path: Path,
    annotations: Path,
    encoding: str | None,
    tally: Tally,
    declared_types: Callable[[Path, str | None], frozenset[str] | None],
) -> Iterator[Record]:
    text = read_text(path, encoding)
    entities = brat.read_entities(annotations, text, encoding=encoding, tally=tally)
    spans = frozenset(entity.span for entity in entities)
    types = declared_types(path.parent, encoding)
    types = types and types | {span.type for span in spans}
    yield Record(Document(_id_of(path), text, {UNNAMED: spans}, types=types), str(path))
