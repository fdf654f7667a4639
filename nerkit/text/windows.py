"""Cutting texts of any length into windows that a network can take.

``sizes`` gives what each token costs: 1 for a word-level network, its subwords for an encoder.
Windows are ranges of tokens, and never cross from one text to the next.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nerkit.text.indexed import IndexedTexts
from nerkit.text.sentences import sentence_starts


class Windows(NamedTuple):
    """Each window is read from ``starts`` to ``stops``, and answers for its core alone."""

    starts: np.ndarray
    core_starts: np.ndarray
    core_stops: np.ndarray
    stops: np.ndarray


def training_windows(
    texts: IndexedTexts, sizes: np.ndarray, inside: np.ndarray, *, usual: int, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """Starts and stops of windows that hold every token once, in whole sentences where they fit.

    A window closes at the last sentence end within ``usual``, or else the first within ``limit``.
    It never closes before a token marked ``inside`` an entity, unless that entity is too long.
    """
    edges = np.concatenate(([0], sizes.cumsum()))
    starts, stops = [], []
    for tokens, start, end in zip(texts.texts, texts.offsets, texts.offsets[1:]):
        between_entities = np.append(start + np.flatnonzero(~inside[start:end]), end)
        sentences = start + np.array(sentence_starts(tokens), np.int64)
        between_sentences = np.append(sentences[~inside[sentences]], end)
        while start < end:
            near, far = (
                edges.searchsorted([edges[start] + usual, edges[start] + limit], "right") - 1
            )
            stop = _last_within(between_sentences, near)
            if stop <= start:
                stop = between_sentences[between_sentences.searchsorted(start, "right")]
            if stop > far:
                stop = _last_within(between_entities, far)
            if stop <= start:
                stop = max(far, start + 1)
            starts.append(start)
            stops.append(stop)
            start = stop
    return np.array(starts, np.int64), np.array(stops, np.int64)


def _last_within(cuts: np.ndarray, bound: int) -> int:
    index = cuts.searchsorted(bound, "right")
    return cuts[index - 1] if index else 0


def reading_windows(offsets: np.ndarray, sizes: np.ndarray, *, limit: int, margin: int) -> Windows:
    """Overlapping windows whose cores hold every token once, with context on both sides.

    The cores' answers are joined before decoding, so an entity may lie across any edge.
    """
    edges = np.concatenate(([0], sizes.cumsum()))
    room = limit - 2 * margin - int(sizes.max(initial=1)) + 1
    windows = []
    for first, end in zip(offsets, offsets[1:]):
        total = edges[end] - edges[first]
        count = 1 if total <= limit else -(-total // room)
        cuts = edges.searchsorted(edges[first] + total * np.arange(count + 1) // count)
        starts = np.maximum(edges.searchsorted(edges[cuts[:-1]] - margin), first)
        stops = np.minimum(edges.searchsorted(edges[cuts[1:]] + margin, "right") - 1, end)
        windows.append(np.stack([starts, cuts[:-1], cuts[1:], stops]))
    table = np.concatenate([np.zeros((4, 0), np.int64), *windows], axis=1)
    return Windows(*table[:, table[1] < table[2]])
