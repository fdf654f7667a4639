"""Word stems, so that the forms of a Russian name or noun count as one."""

from __future__ import annotations

from typing import Iterable

import regex

from nerkit.text.spelling import without_yo
from nerkit.text.tokens import zero_digits

_RUSSIAN = regex.compile(r"[а-я]{4,40}")
_LONGEST_ENDING = 7
_SHORTEST_STEM = 3


def fold(word: str) -> str:
    return without_yo(word.lower())


class Stems:
    """Snowball's stems of the training words. A new word is a known stem plus a known ending.

    Prediction therefore needs no stemmer, which would cost more than the network does.
    """

    def __init__(self, lengths: dict[str, int]) -> None:
        self.lengths = lengths
        self._stems = {word[:length] for word, length in lengths.items()}
        self._endings = {word[length:] for word, length in lengths.items()}

    def extended(self, words: Iterable[str]) -> Stems:
        from nltk.stem.snowball import RussianStemmer

        stem = RussianStemmer().stem
        new = sorted(filter(_RUSSIAN.fullmatch, {fold(word) for word in words} - set(self.lengths)))
        return Stems(
            {**self.lengths, **{word: max(len(stem(word)), _SHORTEST_STEM) for word in new}}
        )

    def of(self, words: Iterable[str]) -> list[str]:
        return [self(fold(word)) for word in words]

    def __call__(self, word: str) -> str:
        """The stem of a folded word."""
        if word in self.lengths:
            return word[: self.lengths[word]]
        if word.isdigit():
            return zero_digits(word)
        for length in range(len(word), max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM - 1), -1):
            if word[:length] in self._stems and word[length:] in self._endings:
                return word[:length]
        return word
