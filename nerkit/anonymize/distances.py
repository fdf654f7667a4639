"""Plain distances between names, from 0 to 1, for comparison with the default."""

from __future__ import annotations

from collections import Counter
from typing import Callable, Hashable, Iterable, Mapping, Sequence

import numpy as np
import regex
from scipy import sparse

from nerkit.anonymize.likeness import name_distances

Distance = Callable[[Mapping[str, Sequence[int]]], np.ndarray]  # names with their places


def _words(name: str) -> list[str]:
    return regex.findall(r"\w+", name.lower())


def _trigrams(name: str) -> list[str]:
    padded = [f" {word} " for word in _words(name)]
    return [word[at : at + 3] for word in padded for at in range(len(word) - 2)]


def _letters(name: str) -> list[tuple[str, int]]:
    counts = Counter("".join(_words(name)))
    return [(letter, nth) for letter, count in counts.items() for nth in range(count)]


def _by_shared(split: Callable[[str], Iterable[Hashable]], whole: Callable) -> Distance:
    """One minus the items that two names share, over ``whole(shared, size, other size)``."""

    def distances(places: Mapping[str, Sequence[int]]) -> np.ndarray:
        numbers: dict[Hashable, int] = {}
        rows = [{numbers.setdefault(item, len(numbers)) for item in split(name)} for name in places]
        sizes = np.array([len(row) for row in rows])
        columns = [column for row in rows for column in row]
        table = sparse.csr_matrix(
            (np.ones(len(columns), np.float32), columns, np.append(0, sizes.cumsum())),
            (len(rows), len(numbers) + 1),
        )
        shared = (table @ table.T).toarray()
        return 1 - shared / np.maximum(whole(shared, sizes[:, None], sizes), 1)

    return distances


DISTANCES: dict[str, Distance] = {
    "names": name_distances,
    "overlap": _by_shared(_words, lambda _, a, b: np.minimum(a, b)),
    "jaccard": _by_shared(_words, lambda shared, a, b: a + b - shared),
    "sorensen": _by_shared(_words, lambda _, a, b: (a + b) / 2),
    "bag": _by_shared(_letters, lambda _, a, b: np.maximum(a, b)),
    "trigrams": _by_shared(_trigrams, lambda _, a, b: np.minimum(a, b)),
}
THRESHOLDS = {
    "names": 0.99,
    "overlap": 0.99,
    "jaccard": 0.99,
    "sorensen": 0.99,
    "bag": 0.575,
    "trigrams": 0.65,
}
