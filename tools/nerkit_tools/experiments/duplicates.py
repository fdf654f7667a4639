"""Which texts are copies of one another, word for word or lightly edited."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from nerkit.documents import fingerprint

_PHRASE_WORDS = 4
_SHARED = 0.5  # of the shorter text's phrases
_QUOTATION = 20  # a text with fewer phrases is not a copy of a long one that merely quotes it


def copy_groups(texts: Sequence[str]) -> list[int]:
    """For each text, the position of the first text in its group of copies."""
    groups = DisjointSet(range(len(texts)))
    first_with: dict[str, int] = {}
    for at, text in enumerate(texts):
        groups.merge(at, first_with.setdefault(fingerprint(text), at))
    phrases = [_phrases(text) for text in texts]
    sizes = [len(found) for found in phrases]
    # Each phrase is credited to the first text that has it, so no pair of texts is compared.
    _, first, which = np.unique(np.concatenate(phrases), return_index=True, return_inverse=True)
    sources = np.repeat(np.arange(len(texts)), sizes)[first][which]
    for at, own in enumerate(np.split(sources, np.cumsum(sizes)[:-1])):
        for source, shared in zip(*np.unique(own[own != at], return_counts=True), strict=True):
            shorter, longer = sorted((sizes[at], sizes[source]))
            if shared >= _SHARED * max(shorter, min(longer, _QUOTATION)):
                groups.merge(at, int(source))
    leaders: dict[int, int] = {}
    return [leaders.setdefault(groups[at], at) for at in range(len(texts))]


def _phrases(text: str) -> np.ndarray:
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold().replace("ё", "е"))
    runs = zip(*(words[skip:] for skip in range(_PHRASE_WORDS)), strict=False)
    return np.fromiter(set(map(hash, runs)), np.int64)
