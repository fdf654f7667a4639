"""Which records are of one text, and an id for each text that no other has."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import sqlite3
from pathlib import Path
from typing import Iterable, Iterator, NamedTuple

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.records import Record, Tally
from nerkit.formats.sources import Source, read_records


class Identified(NamedTuple):
    document: Document  # its id equals another's just when they are of one text
    place: str
    source: Source
    is_new: bool


def identified(
    paths: Iterable[PathLike], encoding: str | None, tally: Tally, *, with_spans: bool = True
) -> Iterator[Identified]:
    with contextlib.closing(_Names()) as names:
        for path in map(Path, paths):
            source = None
            for record, source, number in read_records(path, encoding, tally, with_spans):
                name, is_new = names.of(record, source, number)
                document = dataclasses.replace(record.document, id=name)
                yield Identified(document, record.place, source, is_new)
            if source is None and path.is_dir():
                raise InputError(f"{path}: the folder holds no texts in a known format")


class _Names:
    """The ids given so far. They lie in a temporary database, so that memory stays flat."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # any thread may read on
        self._db.execute("CREATE TABLE seen (name PRIMARY KEY, key UNIQUE, file)")
        self.close = self._db.close

    def of(self, record: Record, source: Source, number: int) -> tuple[str, bool]:
        document, file = record.document, _bytes(str(source.path))
        # Without an id, named annotators meet on the text, and others on its place in their files.
        scope = document.id or ("" if any(document.annotations) else f"#{number}")
        key = hashlib.sha256(_bytes(f"{scope}\0{document.text}")).digest()[:16]
        known = self._db.execute("SELECT name FROM seen WHERE key = ?", (key,)).fetchone()
        if known:
            return known[0].decode("utf-8", "surrogatepass"), False
        own = document.id or str(number)
        for name in _candidates(own, source):
            query = "SELECT file FROM seen WHERE name = ?"
            taken = self._db.execute(query, (_bytes(name),)).fetchone()
            if not taken:
                self._db.execute("INSERT INTO seen VALUES (?, ?, ?)", (_bytes(name), key, file))
                return name, True
            if taken[0] == file and document.id:
                break
        raise InputError(f"{record.place}: an earlier record has the id {own!r:.40} and other text")


def _candidates(own: str, source: Source) -> Iterator[str]:
    yield own
    yield source.name if own == source.name.rpartition("/")[2] else f"{source.name}/{own}"
    yield f"{source.path.as_posix()}/{own}"


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
