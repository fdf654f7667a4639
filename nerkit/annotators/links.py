"""Which marks may have come of which candidate entities.

An occasion is one reading's opportunity to notice one candidate. A link joins an occasion to the
mark, or the run of marks, that it may have produced. A mark links only to candidates that hold its
anchor token. So it never explains two entities at once, and the likelihood of all the marks is a
product over the true entities.
"""

from __future__ import annotations

import numpy as np

from nerkit.annotators.corpus import Corpus, Ranges, spread


class Links:
    def __init__(self, corpus: Corpus, candidates: Ranges, strength: np.ndarray) -> None:
        """A mark's anchor is its token of the greatest ``strength``."""
        text = corpus.text_of[candidates.first]
        # For each occasion: its candidate's number, its reading, its annotator and its span.
        self.candidate, self.reading = spread(
            corpus.reading_offsets[text], corpus.reading_offsets[text + 1]
        )
        self.annotator = corpus.reading_annotator[self.reading]
        self.offered = candidates.at(self.candidate)

        places = corpus.mark_reading * corpus.size + _anchors(corpus.marks, strength)
        order = np.argsort(places, kind="stable")
        low, high = (
            places[order].searchsorted(self.reading * corpus.size + edge)
            for edge in (self.offered.first, self.offered.stop)
        )
        marks = corpus.marks.at(order)
        self._join(marks, order, low, high)

        # For each occasion: whether its reading has no mark before it, or after it, and the
        # unmarked stretch around it.
        readings = np.append(corpus.mark_reading[order], -1)
        self.opening = readings[low - 1] != self.reading
        self.closing = readings[high] != self.reading
        text = text[self.candidate]
        self.idle_from = np.where(
            self.opening, corpus.offsets[text], marks.stop.take(low - 1, mode="clip")
        )
        self.idle_to = np.where(
            self.closing, corpus.offsets[text + 1] - 1, marks.first.take(high, mode="clip")
        )

    def _join(self, marks: Ranges, order: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        whole, ranks = spread(low, high)
        # Several marks in a row may be one entity, cut into pieces.
        tangles = np.append(0, np.cumsum(marks.first[1:] < marks.stop[:-1]))
        cut = np.flatnonzero(high - low > 1)
        cut = cut[tangles[high[cut] - 1] == tangles[low[cut]]]
        heads, stops = np.concatenate([ranks, low[cut]]), np.concatenate([ranks + 1, high[cut]])

        # For each link: its occasion, and the span that its marks make together.
        self.occasion = np.concatenate([whole, cut])
        self.made = Ranges(marks.first[heads], marks.stop[stops - 1], marks.kind[heads])
        # For each piece: its link and its mark.
        self.piece_link, pieces = spread(heads, stops)
        self.piece_mark = order[pieces]


def _anchors(marks: Ranges, strength: np.ndarray) -> np.ndarray:
    owners, tokens = spread(marks.first, marks.stop)
    return tokens[np.lexsort((strength[tokens], owners))][np.cumsum(marks.stop - marks.first) - 1]
