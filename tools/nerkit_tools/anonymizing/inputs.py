"""Plain-text files, decoded so that encoding them again gives the very same bytes."""

import codecs
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.decoding import open_text, read_text
from nerkit.formats.folders import files_in, refuse_other_than_text
from nerkit.formats.sources import BRAT_SUFFIXES, TEXT_SUFFIXES


class TextFile(NamedTuple):
    path: Path
    text: str
    encoding: str


def list_inputs(paths: Iterable[PathLike]) -> list[Path]:
    """Every file, in order. One that is not plain text stops the job, so none is missed unseen."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        found = [path]
        if path.is_dir():
            found = sorted(f for f in files_in(path) if f.suffix.lower() not in BRAT_SUFFIXES)
        if not found:
            raise InputError(f"{path}: the folder holds no texts")
        for file in found:
            refuse_other_than_text(file)
            if file.suffix.lower() not in TEXT_SUFFIXES:
                kind = file.suffix[1:].upper()
                raise InputError(f"{file}: this is a {kind} file; save its text as .txt first")
            files.setdefault(file.resolve(), file)
    return list(files.values())


def read_file(path: Path, encoding: str | None) -> TextFile:
    with open_text(path, encoding) as file:
        encoding = codecs.lookup(file.encoding).name.removesuffix("-sig")
    content = path.read_bytes()
    if encoding in ("utf-16", "utf-32"):  # naming the byte order keeps the mark as a character
        encoding += "-le" if content.startswith(b"\xff\xfe") else "-be"
    text = read_text(path, encoding)
    if text.encode(encoding) != content:
        raise InputError(f"{path}: {encoding} would not give its bytes back; save it as UTF-8")
    return TextFile(path, text, encoding)
