"""Documents whose mentions say who is meant."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.formats import read_corpus
from nerkit.formats.decoding import open_text
from nerkit.formats.json_fields import identifier, read_entities
from nerkit.formats.json_stream import read_values, write_values
from nerkit.formats.offsets import PROBABLY_CHARACTERS
from nerkit.formats.records import Tally
from nerkit.formats.sources import JSON_SUFFIXES
from nerkit.parties import is_letters

Mention = tuple[int, int, str | None]  # start, end, and the person if known


@dataclass(frozen=True)
class NamedText:
    id: str
    text: str
    mentions: list[Mention]
    record: dict[str, Any] = field(default_factory=dict)  # as read, so that other keys survive

    def people(self) -> dict[str, str | None]:
        """Each distinct name's person: of several, the one that it most often means."""
        meanings: dict[str, list[str | None]] = {}
        for start, end, person in self.mentions:
            meanings.setdefault(self.text[start:end], []).append(person)
        return {name: max(dict.fromkeys(all_), key=all_.count) for name, all_ in meanings.items()}


def read_mentions(path: PathLike, encoding: str | None = None) -> list[NamedText]:
    """JSON lines with ``mentions``, or a corpus whose labels are letters (AA, BB)."""
    if Path(path).is_file() and Path(path).suffix.lower() in JSON_SUFFIXES:
        with open_text(path, encoding) as file:
            records = list(read_values(file, str(path)))
        if any(isinstance(value, dict) and "mentions" in value for value, _ in records):
            tally = Tally()
            texts = [_named_text(*record, n, tally) for n, record in enumerate(records, 1)]
            tally.warn(path)
            return texts
    texts = [_lettered(document) for document in read_corpus(path, encoding=encoding)]
    if not any(text.mentions for text in texts):
        raise InputError(f'{path}: expected records with "mentions", or labels such as AA and BB')
    return texts


def _lettered(document: Document) -> NamedText:
    spans = frozenset().union(*document.annotations.values())
    return NamedText(document.id, document.text, sorted(s for s in spans if is_letters(s.type)))


def _named_text(value: Any, place: str, number: int, tally: Tally) -> NamedText:
    text, items = (
        value.get(key) if isinstance(value, dict) else None for key in ("text", "mentions")
    )
    if not isinstance(text, str) or not isinstance(items, list):
        raise InputError(f'{place}: expected a "text" and a list of "mentions"')
    if not all(isinstance(item, list) and len(item) in (2, 3) for item in items):
        raise InputError(f"{place}: a mention must be [start, end] or [start, end, person]")
    given = [[*item[:2], "PERSON"] for item in items]
    spans, _ = read_entities(given, text, "", PROBABLY_CHARACTERS, place, tally)
    people = [identifier([*item, None][2], "person", place) or None for item in items]
    mentions = [(span.start, span.end, who) for span, who in zip(spans, people, strict=True)]
    return NamedText(identifier(value.get("id"), "id", place) or str(number), text, mentions, value)


def write_mentions(texts: Iterable[NamedText], path: PathLike) -> None:
    records = ({"id": t.id, **t.record, "text": t.text, "mentions": t.mentions} for t in texts)
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace") as file,
    ):
        write_values(records, file, as_array=False)
