"""The contest's first baseline: the longest match among entity strings seen more than twice."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Iterable, Sequence

from nerkit.documents import Document
from nerkit.text.spans import Entity
from nerkit.text.tokens import tokenize, zero_digits

_MIN_COUNT = 3


class DictionaryTagger:
    name = "dictionary"

    def __init__(self, entries: dict[str, tuple[str, float]]) -> None:
        """``entries`` maps a string to its commonest type and that type's share of its uses."""
        self._entries = entries
        self._prefixes = {entry[:end] for entry in entries for end in tokenize(entry).ends.tolist()}

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(sorted({kind for kind, _ in self._entries.values()}))

    @classmethod
    def fit(cls, documents: Iterable[Document]) -> DictionaryTagger:
        """Count the entities of every annotator: the baseline merges nothing."""
        uses: dict[str, Counter[str]] = {}
        for document in documents:
            text = zero_digits(document.text)
            for spans in document.annotations.values():
                for start, end, kind in spans:
                    uses.setdefault(text[start:end], Counter())[kind] += 1
        entries = {}
        for entry, counts in sorted(uses.items()):
            kind = max(sorted(counts), key=counts.__getitem__)
            if counts[kind] >= _MIN_COUNT:
                entries[entry] = (kind, counts[kind] / sum(counts.values()))
        return cls(entries)

    def predict(self, texts: Sequence[str]) -> list[list[Entity]]:
        return [self._match(zero_digits(text)) for text in texts]

    def _match(self, text: str) -> list[Entity]:
        tokens = tokenize(text)
        ends = tokens.ends.tolist()
        found: list[Entity] = []
        for first, start in enumerate(tokens.starts.tolist()):
            if tokens.words[first] not in self._prefixes or (found and start < found[-1].end):
                continue
            longest = None
            for last in range(first, len(ends)):
                entry = text[start : ends[last]]
                if entry not in self._prefixes:
                    break
                if entry in self._entries:
                    longest = Entity(start, ends[last], *self._entries[entry])
            if longest:
                found.append(longest)
        return found

    def save(self, folder: Path) -> None:
        (folder / "dictionary.json").write_text(json.dumps(self._entries))

    @classmethod
    def load(cls, folder: Path) -> DictionaryTagger:
        return cls(json.loads((folder / "dictionary.json").read_bytes()))
