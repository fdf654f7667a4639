"""Word lists: a phrase on each line."""

from __future__ import annotations

from pathlib import Path

from nerkit.errors import InputError
from nerkit.formats.decoding import read_text
from nerkit.formats.records import clean_name, unquoted_cell


def read_phrases(path: Path, encoding: str | None = None) -> list[str]:
    """Each distinct phrase, with single spaces between its words."""
    phrases: dict[str, None] = {}
    for number, line in enumerate(map(clean_name, read_text(path, encoding).splitlines()), 1):
        if "\t" in line:
            raise InputError(
                f"{path}: line {number}: a word list has one column, got {line!r:.60}; "
                "keep only the phrases"
            )
        if line:
            phrases[" ".join(unquoted_cell(line).split())] = None
    if not phrases:
        raise InputError(f"{path}: the word list is empty")
    return list(phrases)
