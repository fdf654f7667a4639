"""Word vectors: found in a folder, or trained on the corpus itself."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Iterable, Sequence

import numpy as np

from nerkit.taggers.bilstm.word2vec import read_word2vec
from nerkit.text.indexed import IndexedTexts
from nerkit.text.stems import fold

MOST_WORDS = 400_000  # files list frequent words first; the rest cost time and buy nothing
_PATTERNS = ("w2v_lower_size100_window5.txt", "w2v_lower_size100*.txt", "w2v*.txt", "*.vec")
_OWN_SIZE = 48
_OWN_TOKENS = 2_000_000  # how much text, repeats included, own vectors are trained on


class Vectors:
    """Row 0 of ``table`` is zero and stands for every unknown word; ``words`` name the others."""

    def __init__(self, words: list[str], table: np.ndarray) -> None:
        self.words = words
        self.table = table
        # In reverse, so that of two words that fold alike the more frequent wins.
        self._rows = dict(zip(reversed(words), range(len(words), 0, -1)))

    @classmethod
    def standardised(cls, words: Iterable[str], table: np.ndarray) -> Vectors:
        centred = table - table.mean(axis=0)
        centred /= 2 * centred.std() + 1e-9
        padded = np.zeros((len(table) + 1, table.shape[1]), np.float16)
        padded[1:] = centred
        return cls([fold(word) for word in words], padded)

    def rows(self, folded_words: Iterable[str]) -> np.ndarray:
        return np.array([self._rows.get(word, 0) for word in folded_words], np.int64)

    def save(self, folder: Path) -> None:
        (folder / "vector-words.txt").write_bytes("\n".join(self.words).encode())
        np.save(folder / "vectors.npy", self.table)

    @classmethod
    def load(cls, folder: Path) -> Vectors:
        words = (folder / "vector-words.txt").read_bytes().decode().split("\n")
        table = np.load(folder / "vectors.npy")
        if len(table) != len(words) + 1:
            raise ValueError(f"{len(words)} words for {len(table) - 1} vectors")
        return cls(words, table)


def find_vectors(places: Sequence[Path]) -> Path | None:
    """The first place that is a file, or else the best word2vec file in these folders."""
    files = [place for place in places if place.is_file()]
    found = (path for name in _PATTERNS for place in places for path in sorted(place.glob(name)))
    files += [path for path in found if not path.name.startswith(".")]  # macOS's "._" twins
    return files[0] if files else None


def read_vectors(path: Path, most_words: int = MOST_WORDS) -> Vectors:
    """Read a word2vec file in text form, with or without its header line, or a binary ``.bin``."""
    return _read_once(path, path.stat().st_mtime_ns, most_words)


@functools.lru_cache(maxsize=1)  # every fold of a cross-validation asks for the same file
def _read_once(path: Path, modified: int, most_words: int) -> Vectors:
    return Vectors.standardised(*read_word2vec(path, most_words))


def train_vectors(texts: IndexedTexts, seed: int) -> Vectors:
    from gensim.models import Word2Vec

    words = np.array([fold(word) for word in texts.words], object)[texts.word_ids[:_OWN_TOKENS]]
    # gensim cuts a sentence off at 10,000 words.
    lines = [words[start : start + 1000].tolist() for start in range(0, len(words), 1000)]
    model = Word2Vec(
        lines,
        vector_size=_OWN_SIZE,
        window=3,
        # Rare words stay without a vector, as new words will be.
        min_count=3 if len(words) > 3 * len(texts.words) else 1,
        epochs=min(10, _OWN_TOKENS // len(words)),
        seed=seed,
        workers=1,  # more would not repeat exactly
    )
    return Vectors.standardised(model.wv.index_to_key, model.wv.vectors)
