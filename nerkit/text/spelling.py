"""One spelling for text that differs only in stress marks, soft hyphens or composed letters."""

from __future__ import annotations

import unicodedata
from array import array
from bisect import bisect_left
from typing import Any, Sequence

import regex

# Keyboards have no stressed Russian vowels, so people type their Latin twins: «Ивáнов».
_STRESSED = "áéóýÁÉÓÝѐѝЀЍ"
_TWINS = str.maketrans("aeoyAEOY", "аеоуАЕОУ")
_SIGN = regex.compile(rf"[\p{{M}}\xad{_STRESSED}]")
_CLUSTER = regex.compile(rf"[^\p{{M}}\xad]?[\p{{M}}\xad]+|[{_STRESSED}]")
_STRESS = regex.compile("[\u0300\u0301]")
_CYRILLIC = regex.compile(r"\p{Cyrillic}")
_ODD_SPACE = regex.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")


def respelled(text: str) -> str:
    """The text with letters composed, and without Russian stress marks and soft hyphens."""
    return _CLUSTER.sub(_letter, text) if _SIGN.search(text) else text


def without_yo(text: str) -> str:
    """Writers may put е for any ё, and most do."""
    return text.replace("ё", "е").replace("Ё", "Е")


class Respelled:
    """A ``respelled`` text with ordinary spaces, and the way between its offsets and the user's."""

    def __init__(self, original: str) -> None:
        self.text = _ODD_SPACE.sub(" ", original)
        self.origins: Sequence[int] = range(len(original) + 1)  # for each index here, the user's
        if not _SIGN.search(original):
            return
        pieces, origins, done = [], array("q"), 0
        for cluster in _CLUSTER.finditer(self.text):
            letter = _letter(cluster)
            pieces += [self.text[done : cluster.start()], letter]
            origins.extend([*range(done, cluster.start()), *[cluster.start()] * len(letter)])
            done = cluster.end()
        origins.extend(range(done, len(original) + 1))
        self.text, self.origins = "".join(pieces) + self.text[done:], origins

    def index(self, original_index: int) -> int:
        return bisect_left(self.origins, original_index)


def _letter(cluster: Any) -> str:
    parts = unicodedata.normalize("NFD", cluster[0].replace("\xad", ""))
    beside = max(cluster.start() - 1, 0), cluster.end() + 1
    if _STRESS.search(parts) and _CYRILLIC.search(cluster.string, *beside):
        parts = _STRESS.sub("", parts).translate(_TWINS)
    return unicodedata.normalize("NFC", parts)
