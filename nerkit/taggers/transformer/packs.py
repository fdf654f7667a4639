"""Windows of texts as the encoder takes them: end to end, each between its two special tokens."""

from __future__ import annotations

from typing import Iterable, Iterator, NamedTuple

import numpy as np

from nerkit.encoder.subwords import Subwords
from nerkit.text.indexed import SHAPES, IndexedTexts
from nerkit.text.windows import Windows

PACK_SIZE = 768  # subwords that are read at once
SHAPE_COUNT = 3 * len(SHAPES) + 1  # a word's shape with the gap before it; 0 for other rows


class Pack(NamedTuple):
    ids: np.ndarray  # [subwords]
    lengths: list[int]  # [windows], in subwords
    tokens: np.ndarray  # [tokens]: their numbers in the texts
    firsts: np.ndarray  # [tokens]: the row of each one's first subword
    sizes: np.ndarray  # [tokens]: how many subwords each has
    shapes: np.ndarray  # [subwords]
    token_counts: list[int]  # [windows]


class SplitTexts:
    """Texts with the subwords of every token."""

    def __init__(self, texts: IndexedTexts, subwords: Subwords) -> None:
        pieces = subwords.split(texts.words)
        word_sizes = np.array([len(word) for word in pieces], np.int64)
        self.texts = texts
        self.sizes = word_sizes[texts.word_ids]
        self.edges = np.concatenate(([0], self.sizes.cumsum()))
        flat = np.array([piece for word in pieces for piece in word], np.int64)
        self._ids = flat[ranges((word_sizes.cumsum() - word_sizes)[texts.word_ids], self.sizes)]
        self._shapes = 1 + 3 * texts.word_shapes[texts.word_ids] + texts.gaps
        self._first, self._last = subwords.first, subwords.last

    def pack(self, starts: np.ndarray, stops: np.ndarray) -> Pack:
        counts, lengths = stops - starts, self.edges[stops] - self.edges[starts] + 2
        tokens = ranges(starts, counts)
        openings = lengths.cumsum() - lengths
        ids = np.full(lengths.sum(), self._last)
        ids[openings] = self._first
        ids[ranges(openings + 1, lengths - 2)] = self._ids[ranges(self.edges[starts], lengths - 2)]
        firsts = self.edges[tokens] + np.repeat(openings + 1 - self.edges[starts], counts)
        shapes = np.zeros(len(ids), np.int64)
        shapes[firsts] = self._shapes[tokens]
        sizes = self.sizes[tokens]
        return Pack(ids, lengths.tolist(), tokens, firsts, sizes, shapes, counts.tolist())

    def overlapping(self, windows: Windows, chosen: np.ndarray) -> tuple[Pack, np.ndarray]:
        """A pack of the chosen windows, and which of its tokens lie in their window's core."""
        pack = self.pack(windows.starts[chosen], windows.stops[chosen])
        own = np.repeat(chosen, pack.token_counts)
        core = (windows.core_starts[own] <= pack.tokens) & (pack.tokens < windows.core_stops[own])
        return pack, core

    def packs(self, windows: Windows) -> Iterator[tuple[Pack, np.ndarray]]:
        """All the windows in order, as ``overlapping`` gives them."""
        lengths = self.edges[windows.stops] - self.edges[windows.starts]
        for group in groups(range(len(lengths)), lengths, PACK_SIZE):
            yield self.overlapping(windows, group)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Several ranges of whole numbers, one after another."""
    return np.arange(lengths.sum()) + np.repeat(starts - lengths.cumsum() + lengths, lengths)


def groups(windows: Iterable[int], lengths: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Runs of these windows, of about ``size`` subwords each."""
    group: list[int] = []
    total = 0
    for window in windows:
        if group and total + lengths[window] / 2 > size:
            yield np.array(group)
            group, total = [], 0
        group.append(window)
        total += lengths[window]
    if group:
        yield np.array(group)
