"""Bytes to text. Line ends and a UTF-8 byte-order mark stay, because offsets count them."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import Any, Iterator, TextIO

from nerkit.errors import InputError
from nerkit.files import PathLike

BOM = "\ufeff"
MAX_CHARACTERS = 50_000_000  # in one text file or one record
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1251", "cp1252", "koi8_r"]
_SAMPLE_BYTES = 1 << 20
_MAX_CHAOS = 0.2  # any bytes decode as some code page; damaged UTF-8 must not
_UNMARKED_UTF16 = re.compile(rb"[\0\4]?(?:[^\0\4][\0\4]){4}")
_ADVICE = "if it is text, name its encoding with --encoding"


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
        raise InputError(f"{path}: not valid {encoding}; {_ADVICE}") from None


def read_text(path: PathLike, encoding: str | None = None) -> str:
    with open_text(path, encoding) as file:
        text = file.read(min(Path(path).stat().st_size, MAX_CHARACTERS) + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: longer than the limit of {MAX_CHARACTERS:,} characters")
    return text


def _detected(path: Path) -> str:
    from charset_normalizer import from_bytes

    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rstrip(bytes(range(128, 256)))  # do not end inside a character
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # However odd its text looks, valid Unicode is no accident.
    ranked = sorted(matches, key=lambda match: not _is_unicode(match))
    if not ranked or (ranked[0].chaos > _MAX_CHAOS and not _is_unicode(ranked[0])):
        raise InputError(f"{path}: not text in a known encoding; {_ADVICE}")
    # Latin or Cyrillic text in UTF-16 is valid UTF-8 too, with every other byte 0 or 4.
    if ranked[0].encoding == "utf_8" and _UNMARKED_UTF16.match(sample):
        raise InputError(
            f"{path}: seems to be UTF-16 with no byte-order mark; try --encoding utf-16-le"
        )
    return ranked[0].encoding


def _is_unicode(match: Any) -> bool:
    return any(name.startswith("utf") for name in match.could_be_from_charset)
