"""A text's terms, and their TF-IDF weights."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any, Iterable, Mapping, Sequence

import numpy as np
import regex
from scipy import sparse

from nerkit.coding.classical.arrays import unit_rows
from nerkit.coding.classical.stop_words import stop_words
from nerkit.coding.folding import fold
from nerkit.settings.coding import CodingSettings

# A word, or a mark that ends a phrase. A line break alone does not: texts are often wrapped.
_PIECE = regex.compile(r"(\w{1,60})\w*|[.,;:!?()·]")
_STEM = 6
_LANGUAGE_SAMPLE = 300


@dataclass(frozen=True)
class Analyser:
    """Terms are words, their first letters as a stem in any language, and pairs of stems."""

    lowercase: bool
    strip_accents: bool
    stop_words: frozenset[str]

    @classmethod
    def fit(cls, texts: Sequence[str], settings: CodingSettings) -> Analyser:
        sample = texts[:: len(texts) // _LANGUAGE_SAMPLE + 1]
        words = (word for text in sample for word in _PIECE.findall(fold(text[:2000])) if word)
        listed = stop_words(settings.stop_words, words)
        return cls(settings.lowercase, settings.strip_accents, listed)

    def __call__(self, text: str) -> list[str]:
        folded = fold(text, lowercase=self.lowercase, strip_accents=self.strip_accents)
        pieces, stop = _PIECE.findall(folded), self.stop_words
        if not (self.lowercase and self.strip_accents):
            stop = frozenset(piece for piece in set(pieces) if fold(piece) in stop)
        words = [piece for piece in pieces if piece not in stop]
        stems = [word[:_STEM] for word in words]
        return [
            *filter(None, stems),
            *[f"={word}" for word in words if len(word) > _STEM],
            *[f"{one} {other}" for one, other in zip(stems, stems[1:]) if one and other],
        ]

    def as_dict(self) -> dict[str, Any]:
        return {**vars(self), "stop_words": sorted(self.stop_words)}

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Analyser:
        return cls(saved["lowercase"], saved["strip_accents"], frozenset(saved["stop_words"]))


def count_terms(
    texts: Iterable[Sequence[str]], numbers: dict[str, int], *, grow: bool = False
) -> sparse.csr_matrix:
    """[texts, terms]. With ``grow``, a new term is given the next number; else it is ignored."""
    columns, counts, stops = [], [], [0]
    for terms in texts:
        if grow:
            found = Counter([numbers.setdefault(term, len(numbers)) for term in terms])
        else:
            found = Counter([numbers[term] for term in terms if term in numbers])
        columns.append(np.fromiter(found, np.int32, len(found)))
        counts.append(np.fromiter(found.values(), np.float32, len(found)))
        stops.append(stops[-1] + len(found))
    data, indices = (np.concatenate([*parts, np.zeros(0, np.int32)]) for parts in (counts, columns))
    matrix = sparse.csr_matrix((data, indices, stops), (len(stops) - 1, len(numbers)), np.float32)
    matrix.sort_indices()
    return matrix


def tf_idf(counts: sparse.csr_matrix, idf: np.ndarray) -> sparse.csr_matrix:
    """Logarithmic counts times ``idf``, with each text scaled to length one."""
    logs = sparse.csr_matrix((1 + np.log(counts.data), counts.indices, counts.indptr), counts.shape)
    return unit_rows(logs, idf)


def inverse_frequencies(counts: sparse.csr_matrix) -> np.ndarray:
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    return (1 + np.log((1 + counts.shape[0]) / (1 + spread))).astype(np.float32)
