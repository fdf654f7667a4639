"""A tagged text for a terminal."""

import re
import zlib

import click

from nerkit.documents import Document
from nerkit.text.spans import outermost

_COLOURS = ("cyan", "yellow", "green", "magenta", "blue", "red")
_USUAL = {"PERSON": "cyan", "ORGANIZATION": "yellow", "DATE": "green"}
# Control characters, direction overrides and halves of surrogate pairs.
_STEERING = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def highlighted(document: Document) -> str:
    """The id, then the text with ``[entity TYPE]`` in colour. It reads well without colour too."""
    parts, at = [click.style(f"# {_inert(document.id)}", dim=True), "\n"], 0
    text = document.text
    for start, end, kind in outermost(frozenset().union(*document.annotations.values())):
        name = _inert(kind)
        colour = _USUAL.get(name, _COLOURS[zlib.crc32(name.encode()) % len(_COLOURS)])
        parts += (
            _inert(text[at:start]),
            click.style(f"[{_inert(text[start:end])}", fg=colour, bold=True),
            click.style(f" {name}]", fg=colour),
        )
        at = end
    return "".join([*parts, _inert(text[at:]).rstrip(), "\n"])


def _inert(text: str) -> str:
    return _STEERING.sub("\ufffd", text.replace("\r\n", "\n"))
