"""The files that a user put in a folder, and whether one is text at all."""

from __future__ import annotations

from pathlib import Path
from typing import Iterator

from nerkit.errors import InputError

# Operating systems and office programs leave these, and do not show them.
_HIDDEN_PREFIXES = (".", "~$")
_HIDDEN_NAMES = ("__macosx", "thumbs.db", "desktop.ini")
_SIGNATURES = {
    b"%PDF-": "PDF; save its text as .txt first",
    b"{\\rtf": "RTF; save its text as .txt first",
    b"\xd0\xcf\x11\xe0": "an old Word or Office file; save its text as .txt first",
    b"PK\x03\x04": "DOCX or another zip archive; save its text as .txt, or unpack it, first",
    b"\x1f\x8b": "a gzip archive; unpack it first",
}


def files_in(folder: Path) -> Iterator[Path]:
    """Those of subfolders too, linked or not, in order of name and without hidden ones."""
    waiting, visited = [folder], set()
    while waiting:
        current = waiting.pop()
        if current.resolve() in visited:
            continue
        visited.add(current.resolve())
        folders = []
        for name in sorted(path.name for path in current.iterdir()):
            if name.startswith(_HIDDEN_PREFIXES) or name.lower() in _HIDDEN_NAMES:
                continue
            if (current / name).is_dir():
                folders.append(current / name)
            else:
                yield current / name
        waiting += reversed(folders)


def refuse_other_than_text(path: Path) -> None:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if not path.is_file():
        raise InputError(f"{path}: expected a file or a folder, not a pipe or a device")
    with path.open("rb") as file:
        head = file.read(8)
    for signature, problem in _SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(f"{path}: this is {problem}")
