"""Find a corpus's files, tell their formats apart, and read their records one at a time."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Iterator, NamedTuple
from urllib.parse import unquote

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats import brat, conll, flat_json, label_studio
from nerkit.formats.decoding import BOM, open_text, read_text
from nerkit.formats.json_stream import read_values
from nerkit.formats.records import UNNAMED, Record, Tally

CONLL_SUFFIXES = (".conll", ".iob", ".iob2", ".bio", ".bioes")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BRAT_SETTINGS = (".conf", ".stats_cache")
_JSON_START = re.compile(rf'{BOM}?\s*(\[\s*)?\{{\s*"')


class Source(NamedTuple):
    path: Path
    name: str  # its path inside the corpus, without the suffix
    owner: str  # its annotator, should the corpus turn out to keep annotators apart by place


def read_records(
    path: Path, encoding: str | None, tally: Tally
) -> Iterator[tuple[Record, Source, int]]:
    """Each record with its file and its number there."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not (path.is_dir() or path.is_file()):
        raise InputError(f"{path}: a corpus must be a file or a folder, not a pipe or a device")
    for file in _files(path, tally) if path.is_dir() else [_text_of(path)]:
        inside = file.relative_to(path) if path.is_dir() else Path(file.name)
        is_text = file.suffix.lower() == ".txt"
        name = inside.with_suffix("").as_posix()
        owner = inside.parent.as_posix() if is_text and len(inside.parts) > 1 else name
        source = Source(file, name, unquote(owner))
        for number, record in enumerate(_read_file(file, encoding, tally), 1):
            yield record, source, number


def _files(root: Path, tally: Tally) -> Iterator[Path]:
    for folder, folders, names in os.walk(root, onerror=_fail):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for name in sorted(name for name in names if not name.startswith(".")):
            path = Path(folder, name)
            suffix = path.suffix.lower()
            if suffix in (".txt", *_JSON_SUFFIXES, *CONLL_SUFFIXES):
                yield path
            elif suffix == ".ann":
                _text_of(path)
            elif suffix not in _BRAT_SETTINGS:
                tally["files of other kinds skipped"] += 1


def _fail(error: OSError) -> None:
    raise error


def _beside(path: Path, suffix: str) -> Path | None:
    names = (path.with_suffix(suffix), path.with_suffix(suffix.upper()))
    return next((name for name in names if name.is_file()), None)


def _text_of(path: Path) -> Path:
    """An .ann file is read through its text."""
    text = _beside(path, ".txt") if path.suffix.lower() == ".ann" else path
    if text is None:
        raise InputError(f"{path}: its text, {path.stem}.txt, is missing")
    return text


def _read_file(path: Path, encoding: str | None, tally: Tally) -> Iterator[Record]:
    suffix = path.suffix.lower()
    annotations = _beside(path, ".ann") if suffix == ".txt" else None
    if annotations:
        text = read_text(path, encoding)
        entities = brat.read_entities(annotations, text, encoding=encoding, tally=tally)
        spans = frozenset(entity.span for entity in entities)
        types = brat.declared_types(path.parent, encoding)
        types = types and types | {span.type for span in spans}
        yield Record(Document(unquote(path.stem), text, {UNNAMED: spans}, types=types), str(path))
        return
    if suffix in (".zip", ".gz", ".tar", ".tgz"):
        raise InputError(f"{path}: this is an archive; unpack it first")
    with open_text(path, encoding) as file:
        head, encoding = file.read(4000), file.encoding
        file.seek(0)
        if suffix in _JSON_SUFFIXES + CONLL_SUFFIXES and not head.strip(f"{BOM} \r\n"):
            raise InputError(f"{path}: the file is empty")
        if suffix in _JSON_SUFFIXES or _JSON_START.match(head):
            for value, place in read_values(file, str(path)):
                is_task = label_studio.is_task(value)
                read = label_studio.read_task if is_task else flat_json.read_record
                yield Record(read(value, place, tally), place)
            return
        if suffix in CONLL_SUFFIXES or conll.looks_like(head.splitlines()):
            yield from conll.read(file, str(path))
            return
    if suffix not in (".txt", ".text", ".md", ""):
        raise InputError(
            f"{path}: not a known format; expected contest JSON, JSON lines, a Label Studio "
            "export, brat, CoNLL, or plain text named .txt"
        )
    yield Record(Document(unquote(path.stem), read_text(path, encoding)), str(path))
