"""What stands in place of a hidden span."""

from __future__ import annotations

import itertools
import random
from string import ascii_uppercase
from typing import Collection, Iterator, Literal

Style = Literal["letters", "tags", "mask", "fake"]
MASK = "*****"  # one length for all, which tells nothing
_SYLLABLES = {
    False: ("bdfglmnrstvz", "aeiou", ("", "n", "r"), ("ez", "ini", "ano", "ell")),
    True: ("бвгдзклмнрст", "аеиоу", ("н", "р", "л"), ("енко", "ич", "ук", "их")),
}


class Pseudonyms:
    """The labels of one document. None of them is a word that the document already has."""

    def __init__(self, style: Style, words: Collection[str]) -> None:
        self._style, self._taken = style, {word.lower() for word in words}
        self._given: dict[tuple[str, object], str] = {}
        self._counts: dict[str, Iterator[int]] = {}
        self._letters = (label for label in _letters() if label.lower() not in self._taken)
        self._random = random.Random(0)

    def of(self, kind: str, identity: object, *, person: bool, cyrillic: bool) -> str:
        """The same label each time for one identity."""
        key = ("" if person else kind, identity)
        if key not in self._given:
            self._given[key] = self._new(kind, person, cyrillic)
        return self._given[key]

    def _new(self, kind: str, person: bool, cyrillic: bool) -> str:
        if self._style == "mask":
            return MASK
        if person and self._style == "letters":
            return next(self._letters)
        if person and self._style == "fake":
            given, surname = _SYLLABLES[cyrillic][2:]
            return f"{self._made_up(cyrillic, given)} {self._made_up(cyrillic, surname)}"
        return f"[{kind}_{next(self._counts.setdefault(kind, itertools.count(1)))}]"

    def _made_up(self, cyrillic: bool, endings: tuple[str, ...]) -> str:
        consonants, vowels = _SYLLABLES[cyrillic][:2]
        pick = self._random.choice
        for attempt in itertools.count():
            body = "".join(pick(consonants) + pick(vowels) for _ in range(2 + attempt // 5))
            ending = pick(endings)
            word = body + (pick(consonants) if len(ending) > 1 else "") + ending
            if word not in self._taken:
                break
        self._taken.add(word)
        return word.title()


def _letters() -> Iterator[str]:
    """AA to ZZ, then AAA to ZZZ, then AAB, AAC and on."""
    yield from (letter * length for length in (2, 3) for letter in ascii_uppercase)
    for length in itertools.count(3):
        labels = itertools.product(ascii_uppercase, repeat=length)
        yield from ("".join(label) for label in labels if len(set(label)) > 1)
