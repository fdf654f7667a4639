"""Bytes to text. Line ends and a UTF-8 byte-order mark stay, because offsets count them."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Iterator, TextIO

from nerkit.errors import InputError
from nerkit.files import PathLike

BOM = "\ufeff"
MAX_CHARACTERS = 50_000_000  # in one text file or one record
# Without KOI8-R, for which Windows-1251 in capitals would be taken.
_ENCODINGS = "ascii utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1251 cp1252 cp1253 cp866".split()
_SAMPLE_BYTES = 1 << 20
_LEAST_CONFIDENCE = 0.015  # any bytes decode as some code page; KOI8-R or damaged UTF-8 must not


@contextlib.contextmanager
def open_text(path: PathLike, encoding: str | None = None) -> Iterator[TextIO]:
    encoding = encoding or _detected(Path(path))
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    try:
        with Path(path).open(encoding=encoding, newline="") as file:
            yield file
    except UnicodeError:
        advice = "if it is undamaged text, name its encoding, as in --encoding cp1251"
        raise InputError(f"{path}: not valid {encoding}; {advice}") from None


def read_text(path: PathLike, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file:
        text = file.read(min(Path(path).stat().st_size, MAX_CHARACTERS) + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: longer than the limit of {MAX_CHARACTERS:,} characters")
    return text


def _detected(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        guess = chardet.detect(
            file.read(_SAMPLE_BYTES + 1), max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS
        )
    name = guess["encoding"]
    return name if name and name != "ascii" and guess["confidence"] > _LEAST_CONFIDENCE else "utf-8"
