"""Short phrases as sets of letter sequences and words."""

from __future__ import annotations

import functools
from collections import Counter
from typing import Iterator, Sequence

import numpy as np
import regex
from scipy import sparse

from nerkit.coding.folding import fold

_WORD = regex.compile(r"\p{L}+|\d+|\+")
_GRAM_SIZES = (3, 4, 5)


def phrase(text: str) -> str:
    """The form in which mentions and descriptions are compared."""
    return " ".join(_WORD.findall(fold(text)))


@functools.lru_cache(maxsize=1 << 16)
def _pieces(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    grams = (padded[at : at + size] for size in _GRAM_SIZES for at in range(len(padded) - size + 1))
    return (padded, *grams)


def _features(text: str) -> Iterator[str]:
    words = text.split()
    for word in words:
        yield from _pieces(word)
    for first, second in zip(words, words[1:]):
        yield f"{first[:6]}_{second[:6]}"


class PhraseSpace:
    """A feature weighs more, the fewer of the known phrases have it."""

    def __init__(self, known: Sequence[str]) -> None:
        features = Counter(name for text in known for name in dict.fromkeys(_features(text)))
        self._columns = {feature: column for column, feature in enumerate(features)}
        counts = np.array(list(features.values()))
        self._weights = np.log((len(known) + 2) / (counts + 1)).astype(np.float32)
        self._unknown_weight = float(np.log(len(known) + 2))

    def vectors(self, phrases: Sequence[str]) -> tuple[sparse.csr_matrix, np.ndarray]:
        """[phrases, features], and each phrase's squared length, with its unknown features."""
        columns: list[int] = []
        ends, unknown = [0], []
        for text in phrases:
            features = set(_features(text))
            columns += sorted(self._columns[name] for name in features if name in self._columns)
            unknown.append(len(features) - len(columns) + ends[-1])
            ends.append(len(columns))
        shape = len(phrases), len(self._weights)
        matrix = sparse.csr_matrix((self._weights[columns], columns, ends), shape)
        lengths = np.ravel(matrix.multiply(matrix).sum(axis=1))
        return matrix, (lengths + np.multiply(unknown, self._unknown_weight**2) + 1e-6).astype("f4")
