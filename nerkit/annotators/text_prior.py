"""Where the text itself suggests entities, learned from the labels of everywhere else.

A small network reads, for each token and its neighbours, how the same word, stem, ending and word
pairs were labelled in other texts and at other places in this one. A token's own label is never
among its inputs, so what the network says is a second opinion.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse, special

from nerkit.annotators.corpus import Corpus, Ranges
from nerkit.annotators.network import Network
from nerkit.annotators.rates import joint

_WINDOW = np.arange(-1, 2)
_EASY_SHARE = 0.15  # of the tokens that plainly are no entity, the share to train on
_MAX_PROPOSED_TOKENS = 16


@dataclass(frozen=True)
class Hazards:
    """Logarithms of the chances of a process that reads a text and lays down entities."""

    opening: np.ndarray  # [tokens, 1 + types]: where none goes on, that none or one of a type opens
    going_on: np.ndarray  # [tokens, types]: that an entity which holds the previous token goes on
    closing: np.ndarray  # [tokens, types]: that it does not

    @cached_property
    def _inside(self) -> np.ndarray:
        return np.cumsum(self.going_on - self.opening[:, :1], axis=0, dtype=np.float64)

    def log_odds(self, spans: Ranges) -> np.ndarray:
        """Each span against no entity on its tokens."""
        first, stop, kind = spans
        inside = self._inside
        opens = self.opening[first, kind + 1] - self.opening[first, 0]
        return opens + inside[stop - 1, kind] - inside[first, kind] + self.closing[stop, kind]

    def proposals(self, least: float) -> Ranges:
        """The spans that are at least this likely."""
        floor = np.log(least)
        first, kind = np.nonzero(self.opening[:, 1:] > floor)
        path = self.opening[first, kind + 1]
        found = []
        for length in range(1, _MAX_PROPOSED_TOKENS + 1):
            stop = first + length
            closed = path + self.closing[stop, kind] > floor
            found.append(np.stack([first, stop, kind])[:, closed])
            path = path + self.going_on[stop, kind]
            first, kind, path = (part[path > floor] for part in (first, kind, path))
        return Ranges(*np.concatenate(found, axis=1))


class TextPrior:
    def __init__(self, corpus: Corpus, voice: np.ndarray | None = None) -> None:
        """``voice`` is a tagger's [tokens, tags] probabilities, which become further inputs."""
        self._blank = corpus.blank
        word, stem = corpus.word, corpus.stem
        shape = joint(corpus.shape, corpus.gap)
        cased = joint(stem, corpus.shape)
        keys = [
            joint(word, corpus.shape),
            stem,
            joint(corpus.ending, corpus.shape),
            joint(np.roll(cased, 1), cased),
            joint(cased, np.roll(cased, -1)),
            joint(np.roll(word, 1), shape),
            joint(np.roll(word, -1), shape),
            joint(*(np.roll(shape, step) for step in range(-2, 3))),
        ]
        # Each pair: the tokens to pool labels over, and those among them to leave out.
        self._pools = [np.array([key, joint(corpus.text_of, key)], np.int32) for key in keys]
        # Within a text only longer words pool, and only by type. Anything finer would show the
        # network the edge habits of this text's annotator, as if they were the truth.
        places = np.arange(corpus.size)
        mentions = np.where(corpus.name_like, joint(corpus.text_of, stem) + corpus.size, places)
        self._pools.append(np.array([joint(mentions), places], np.int32))
        fixed = [np.eye(key.max() + 1, dtype=bool)[key] for key in (corpus.shape, corpus.gap)]
        if voice is not None:
            fixed += [voice, np.log(np.maximum(voice, 1e-5)) / 5 + 1]
        self._width = len(corpus.tag_set)
        pooled = np.broadcast_to(np.float32(0), (corpus.size, len(self._pools) * self._width))
        self._inputs = np.concatenate([pooled, *fixed], axis=1, dtype=np.float32)
        self._random = np.random.default_rng(0)
        self._network = Network(len(_WINDOW) * self._inputs.shape[1], self._width, self._random)

    def fit(self, shares: np.ndarray) -> Hazards:
        """Learn on from each token's distribution over tags, and give an opinion on every token."""
        size, width = shares.shape
        for number, (pool, left_out) in enumerate(self._pools):
            counts = np.maximum(_group_sums(pool, shares) - _group_sums(left_out, shares), 0)
            if number == len(self._pools) - 1:
                counts[:, 1::2] = counts[:, 2::2] = counts[:, 1::2] + counts[:, 2::2]
            others = np.bincount(pool)[pool] - np.bincount(left_out)[left_out]
            counts /= (others + 1).astype(np.float32)[:, None]
            self._inputs[:, number * width : (number + 1) * width] = np.sqrt(counts)

        kinds = width // 2
        openings = np.concatenate([shares[:, :1], shares[:, 1::2]], axis=1)
        going_on = shares[:, 2::2]
        held = np.roll(shares[:, 1::2] + going_on, 1, axis=0)
        # Easy: no entity here or just before, nor wherever else this word stands.
        easy = (shares[:, 0] > 0.99) & (held.sum(axis=1) < 0.01)
        easy &= (self._inputs[:, 0] > 0.7) & (self._inputs[:, 1:width].max(axis=1) < 0.1)
        weights = np.where(easy, 1 / _EASY_SHARE, 1).astype(np.float32)[:, None]

        def errors(rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
            wanted = openings[rows]
            opens = special.softmax(scores[:, : kinds + 1], axis=1) * wanted.sum(axis=1)[:, None]
            goes = special.expit(scores[:, kinds + 1 :]) * held[rows]
            return np.concatenate([opens - wanted, goes - going_on[rows]], axis=1) * weights[rows]

        drawn = np.flatnonzero(self._random.random(size) * weights[:, 0] < 1)
        self._network.train(self._random.permutation(drawn), self._window, errors)
        blocks = np.array_split(np.arange(size), size // 2048 + 1)
        scores = np.concatenate([self._network.scores(self._window(rows)) for rows in blocks])
        scores[self._blank] = [0] + [-30] * (width - 1)  # no entity reaches beyond its text
        return Hazards(
            special.log_softmax(scores[:, : kinds + 1], axis=1),
            -np.logaddexp(0, -scores[:, kinds + 1 :]),
            -np.logaddexp(0, scores[:, kinds + 1 :]),
        )

    def _window(self, rows: np.ndarray) -> np.ndarray:
        return self._inputs.take(rows[:, None] + _WINDOW, axis=0, mode="clip").reshape(
            len(rows), -1
        )


def _group_sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each token, the sum of the rows of its group."""
    size = len(groups)
    members = sparse.csc_matrix((np.ones(size, np.float32), groups, np.arange(size + 1)))
    return (members @ values).take(groups, axis=0)
