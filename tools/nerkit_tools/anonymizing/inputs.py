"""Plain-text files, decoded so that encoding them again gives the very same bytes."""

import codecs
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.decoding import open_text, read_text

_SIGNATURES = {
    b"%PDF": "PDF",
    b"PK\x03\x04": "DOCX or another zip archive",
    b"\xd0\xcf\x11\xe0": "an old Word or Office file",
    b"{\\rtf": "RTF",
}
_TEXT_SUFFIXES = (".txt", ".text", ".md", "")
_BRAT_SUFFIXES = (".ann", ".conf")


class TextFile(NamedTuple):
    path: Path
    text: str
    encoding: str


def list_inputs(paths: Iterable[PathLike]) -> list[Path]:
    """Every file, in order. One that is not plain text stops the job, so none is missed unseen."""
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        found = (
            [path]
            if not path.is_dir()
            else [
                file
                for file in sorted(path.rglob("*"))
                if file.is_file()
                and file.suffix.lower() not in _BRAT_SUFFIXES
                and not any(
                    part.startswith((".", "__MACOSX")) for part in file.relative_to(path).parts
                )
            ]
        )
        if not found:
            raise InputError(f"{path}: the folder holds no texts")
        for file in found:
            _refuse_other_than_text(file)
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _refuse_other_than_text(path: Path) -> None:
    with path.open("rb") as file:
        head = file.read(8)
    kind = next((name for mark, name in _SIGNATURES.items() if head.startswith(mark)), None)
    if kind or path.suffix.lower() not in _TEXT_SUFFIXES:
        kind = kind or f"a {path.suffix[1:].upper()} file"
        raise InputError(f"{path}: this is {kind}, not plain text; save its text as .txt first")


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
