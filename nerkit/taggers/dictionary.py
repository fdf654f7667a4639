"""The contest's first baseline: the longest match among entity strings seen more than twice."""

from __future__ import annotations

import functools
import json
from collections import Counter
from pathlib import Path
from typing import Iterable, Sequence

from nerkit.documents import Document
from nerkit.text.spans import Entity
from nerkit.text.spelling import without_yo
from nerkit.text.tokens import gap_kind, plain, tokenize, zero_digits

_MIN_COUNT = 3
_GAPS = ("", " ", "\n")  # by their kind


class DictionaryTagger:
    name = "dictionary"

    def __init__(self, entries: dict[str, tuple[str, float]]) -> None:
        """``entries`` maps a ``_key`` to its commonest type and that type's share of its uses."""
        self._entries = entries
        self._prefixes = {entry[:end] for entry in entries for end in tokenize(entry).ends.tolist()}

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(sorted({kind for kind, _ in self._entries.values()}))

    @classmethod
    def fit(cls, documents: Iterable[Document]) -> DictionaryTagger:
        """Count the entities of every annotator: the baseline merges nothing."""
        uses: dict[str, Counter[str]] = {}
        key = functools.lru_cache(maxsize=None)(_key)
        for document in documents:
            for spans in document.annotations.values():
                for start, end, kind in spans:
                    uses.setdefault(key(document.text[start:end]), Counter())[kind] += 1
        entries = {}
        for entry, counts in sorted(uses.items()):
            kind = max(sorted(counts), key=counts.__getitem__)
            if counts[kind] >= _MIN_COUNT:
                entries[entry] = (kind, counts[kind] / sum(counts.values()))
        return cls(entries)

    def predict(self, texts: Sequence[str]) -> list[list[Entity]]:
        return [self._match(text) for text in texts]

    def _match(self, text: str) -> list[Entity]:
        tokens = tokenize(text)
        words, gaps = list(map(_spelling, tokens.words)), tokens.gaps
        found, free = [], 0
        for first in [index for index, word in enumerate(words) if word in self._prefixes]:
            if first < free:
                continue
            phrase, stop, longest = words[first], first + 1, None
            while phrase in self._prefixes:
                if phrase in self._entries:
                    longest, free = phrase, stop
                if stop == len(words):
                    break
                phrase, stop = phrase + _GAPS[gap_kind(gaps[stop])] + words[stop], stop + 1
            if longest:
                start, end = int(tokens.starts[first]), int(tokens.ends[free - 1])
                found.append(Entity(start, end, *self._entries[longest]))
        return found

    def save(self, folder: Path) -> None:
        (folder / "dictionary.json").write_text(json.dumps(self._entries))

    @classmethod
    def load(cls, folder: Path) -> DictionaryTagger:
        saved = json.loads((folder / "dictionary.json").read_bytes())
        return cls({_key(entry): value for entry, value in dict(saved).items()})


@functools.lru_cache(maxsize=50_000)
def _spelling(word: str) -> str:
    return zero_digits(without_yo(plain(word)))


def _key(phrase: str) -> str:
    """The same for a phrase however its letters, digits and spaces were typed."""
    tokens = tokenize(phrase)
    pieces = zip(tokens.gaps, tokens.words)
    return "".join(_GAPS[gap_kind(gap)] + _spelling(word) for gap, word in pieces).lstrip()
