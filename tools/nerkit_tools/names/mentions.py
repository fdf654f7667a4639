"""Documents whose mentions say who is meant."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.formats import offsets, read_corpus
from nerkit.formats.decoding import open_text
from nerkit.formats.json_stream import read_values
from nerkit.formats.records import Tally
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
    if Path(path).is_file() and Path(path).suffix.lower() in (".jsonl", ".json"):
        with open_text(path, encoding) as file:
            records = list(read_values(file, str(path)))
        if any(isinstance(value, dict) and "mentions" in value for value, _ in records):
            tally = Tally()
            texts = [_named_text(*record, n, tally) for n, record in enumerate(records, 1)]
            tally.warn(path)
            return texts
    texts = [
        NamedText(
            document.id,
            document.text,
            sorted(
                {
                    (*s[:2], s.type)
                    for ss in document.annotations.values()
                    for s in ss
                    if is_letters(s.type)
                }
            ),
        )
        for document in read_corpus(path, encoding=encoding)
    ]
    if not any(text.mentions for text in texts):
        raise InputError(f'{path}: expected records with "mentions", or labels such as AA and BB')
    return texts


def _named_text(value: Any, place: str, number: int, tally: Tally) -> NamedText:
    text, items = (
        value.get(key) if isinstance(value, dict) else None for key in ("text", "mentions")
    )
    if not isinstance(text, str) or not isinstance(items, list):
        raise InputError(f'{place}: expected a "text" and a list of "mentions"')
    if not all(isinstance(item, list) and len(item) in (2, 3) for item in items):
        raise InputError(f"{place}: a mention must be [start, end] or [start, end, person]")
    given = [offsets.Mention(item[0], item[1], "PERSON", None, place) for item in items]
    spans = offsets.locate(text, given, tally, offsets.PROBABLY_CHARACTERS)
    people = [str(item[2]) if item[2:] not in ([], [None], [""]) else None for item in items]
    mentions = [(span.start, span.end, who) for span, who in zip(spans, people, strict=True)]
    return NamedText(str(value.get("id", number)), text, mentions, value)


def write_mentions(texts: Iterable[NamedText], path: PathLike) -> None:
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace") as file,
    ):
        for each in texts:
            record = {"id": each.id, **each.record, "text": each.text, "mentions": each.mentions}
            print(json.dumps(record, ensure_ascii=False), file=file)
