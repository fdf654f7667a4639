"""Many texts as one array of word numbers, so that work on a word is done once."""

from __future__ import annotations

from itertools import chain
from typing import Iterable, Sequence

import numpy as np

from nerkit.text.decoding import token_offsets
from nerkit.text.spelling import without_yo
from nerkit.text.tokens import LINE_BREAK, Tokens, gap_kind, plain, tokenize

SHAPES = ("other", "digits", "lower", "capital", "title", "upper", "mixed")


class IndexedTexts:
    """Token ``i`` is ``words[word_ids[i]]``; text ``t`` is ``offsets[t]:offsets[t + 1]``."""

    def __init__(self, texts: Sequence[Tokens]) -> None:
        self.texts = texts
        self.offsets = token_offsets(texts)
        words, self.word_ids = _numbered([tokens.words for tokens in texts])
        self.words = [without_yo(plain(word)) for word in words]
        gaps, gap_ids = _numbered([tokens.gaps for tokens in texts])
        self.gaps = np.array([gap_kind(gap) for gap in gaps], np.int64)[gap_ids]
        self.gaps[self.offsets[self.offsets < len(self)]] = LINE_BREAK
        self.word_shapes = np.array([_shape(word) for word in self.words], np.int64)

    @classmethod
    def of(cls, texts: Iterable[str]) -> IndexedTexts:
        return cls([tokenize(text) for text in texts])

    def __len__(self) -> int:
        return int(self.offsets[-1])

    @property
    def text_ids(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.texts)), np.diff(self.offsets))

    def is_any(self, words: Iterable[str]) -> np.ndarray:
        """For each token, whether it is one of these words."""
        wanted = frozenset(words)
        return np.array([word in wanted for word in self.words], bool)[self.word_ids]

    def groups(self, keys: Sequence[str]) -> np.ndarray:
        """A number for each token, shared within a text by the words that have the same key."""
        _, key_ids = _numbered([keys])
        cells = self.text_ids * len(keys) + key_ids[self.word_ids]
        return np.unique(cells, return_inverse=True)[1]


def _numbered(lists: Sequence[Sequence[str]]) -> tuple[list[str], np.ndarray]:
    items = list(chain.from_iterable(lists))
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, items), np.int64, len(items))


def _shape(word: str) -> int:
    if word.islower():
        name = "lower"
    elif word.isupper():
        name = "upper" if len(word) > 1 else "capital"
    elif word.istitle():
        name = "title"
    else:
        name = "digits" if word.isdigit() else "mixed" if word.isalpha() else "other"
    return SHAPES.index(name)
