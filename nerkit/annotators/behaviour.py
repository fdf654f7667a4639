"""What annotators do with a true entity, and what they mark where there is none.

An annotator notices an entity or misses it. If they notice it, they give it a type and place each
edge. Their other marks are spurious. Every rate is learned, and shrunk towards the crowd's.
"""

from __future__ import annotations

import numpy as np

from nerkit.annotators.corpus import Corpus, Ranges, spread
from nerkit.annotators.lattice import span_chances
from nerkit.annotators.rates import joint, outcome_chances

# An edge lies two or more tokens inside the entity, one inside, in place, one outside, or further.
_EDGE_ODDS = np.array([0.01, 0.03, 1, 0.03, 0.01], np.float32)
_WRONG_TYPE_ODDS = 0.02
_NOTICE_ODDS = np.array([0.25, 1], np.float32)
_MISSED_RUNS = (0.5, 1.5, 3.5, 7.5)
_SPURIOUS_RATE = 0.001


class Behaviour:
    """The evidence that the marks give for each candidate span.

    A chance is one reading's opportunity to notice one candidate. A link joins a chance to a mark
    that may have come of it. A mark links only to candidates that hold its anchor token, so it
    never explains two entities at once, and the likelihood is a product over candidates.
    """

    def __init__(self, corpus: Corpus, candidates: Ranges, anchors: np.ndarray) -> None:
        self._corpus, self._candidates = corpus, candidates
        text = corpus.text_of[candidates.first]
        self.candidate, self.reading = spread(
            corpus.reading_offsets[text], corpus.reading_offsets[text + 1]
        )
        self._offered = offered = candidates.at(self.candidate)

        places = corpus.mark_reading * corpus.size + anchors
        order = np.argsort(places, kind="stable")
        low, high = (
            places[order].searchsorted(self.reading * corpus.size + edge) for edge in offered[:2]
        )
        whole, ranks = spread(low, high)
        # Several marks in a row may be one entity, cut into pieces.
        tangles = np.append(0, np.cumsum(corpus.marks.first[order[1:]] < corpus.marks.stop[order[:-1]]))
        cut = np.flatnonzero(high - low > 1)
        cut = cut[tangles[high[cut] - 1] == tangles[low[cut]]]
        self.link_chance = np.concatenate([whole, cut])
        heads, stops = np.concatenate([ranks, low[cut]]), np.concatenate([ranks + 1, high[cut]])
        self.piece_link, pieces = spread(heads, stops)
        self.piece_mark = order[pieces]
        head, last = corpus.marks.at(order[heads]), corpus.marks.at(order[stops - 1])
        self._made = Ranges(head.first, last.stop, head.kind)
        self._find_neighbours(order, low, high)
        self._describe_links()

    def _find_neighbours(self, order: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        """The unmarked stretches on both sides of each chance, which show flagging attention."""
        corpus = self._corpus
        text = corpus.reading_text[self.reading]
        readings = np.append(corpus.mark_reading[order], -1)
        stops, firsts = (np.append(edge[order], 0) for edge in corpus.marks[1::-1])
        self._opening = readings[low - 1] != self.reading
        self.closing = readings[high] != self.reading
        self._idle_from = np.where(self._opening, corpus.offsets[text], stops[low - 1])
        self._idle_to = np.where(self.closing, corpus.offsets[text + 1] - 1, firsts[high])

    def _describe_links(self) -> None:
        corpus = self._corpus
        truth, marks = self._offered.at(self.link_chance), self._made
        who = corpus.reading_annotator[self.reading[self.link_chance]]
        left, right = truth.first - marks.first, marks.stop - truth.stop
        self._left, self._right = np.clip(left, -2, 2) + 2, np.clip(right, -2, 2) + 2
        # Beyond the first token off, each further one halves the chance.
        pieces = corpus.marks.at(self.piece_mark)
        count = np.bincount(self.piece_link)
        holes = marks.stop - marks.first - np.bincount(self.piece_link, pieces.stop - pieces.first)
        odd = np.bincount(self.piece_link, pieces.kind != marks.kind[self.piece_link])
        excess = sum(np.maximum(abs(d) - 1, 0) for d in (left, right, count - 1)) + 2 * holes + 3 * odd
        self._far = 0.5 ** np.minimum(excess, 100)
        self._cut = (count > 1).astype(np.int64)
        self._cut_odds = np.stack([np.ones(len(who)), 0.01 * (truth.stop - truth.first > 1)])
        self._cut_groups = [truth.kind, who]

        length = np.minimum(truth.stop - truth.first, 3)
        self._edge_odds = _EDGE_ODDS[:, None] * (length > np.array([2, 1, 0, 0, 0])[:, None])
        self._left_groups = self._edge_groupings(who, truth, truth.first, -1)
        self._right_groups = self._edge_groupings(who, truth, truth.stop - 1, 1)
        # Edges move together, as when both quotes are taken in.
        self._right_groups.append(
            joint(self._left, corpus.shape[marks.first], corpus.shape[truth.stop])
        )

        self._given = marks.kind
        right_type = np.arange(len(corpus.tag_set.types))[:, None] == truth.kind
        self._type_odds = np.where(right_type, 1, _WRONG_TYPE_ODDS).astype(np.float32)
        self._type_groups = [truth.kind, joint(who, truth.kind)]
        if X.get("rt"): self._type_groups.append(joint(self.reading[self.link_chance], truth.kind))

    def _edge_groupings(
        self, who: np.ndarray, truth: Ranges, inner: np.ndarray, outward: int
    ) -> list[np.ndarray]:
        corpus = self._corpus
        outer = inner + outward
        single = truth.stop - truth.first == 1
        # Short words, mostly prepositions, are one class whatever their case.
        inside = joint(np.where(corpus.short[inner] & corpus.letters[inner], 0, corpus.shape[inner] + 1), single)
        outside = joint(corpus.shape[outer], corpus.gap[np.maximum(inner, outer)])
        return [
            joint(single),
            joint(truth.kind, inside),
            *[joint(truth.kind, outside)][:X.get("ko", 1)],
            who,
            joint(who, truth.kind, inside),
            *[joint(who, outside), joint(who, truth.kind, outside)][:X.get("o", 1)],
            *([joint(truth.kind, corpus.word[inner]), joint(truth.kind, corpus.word[outer])] if X.get("w", 0) else []),
        ]

    def explained(self, chances: np.ndarray) -> np.ndarray:
        """A first guess at each link's probability: a noticed entity's marks share it equally."""
        rivals = np.bincount(self.link_chance)[self.link_chance]
        return chances[self.candidate[self.link_chance]] / rivals

    def step(
        self, prior: np.ndarray, chances: np.ndarray, links: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """One round of EM: refit every rate, then return new chances of candidates and links."""
        corpus = self._corpus
        missing = self._miss_rates(chances, links)
        made = (
            outcome_chances(self._type_odds, self._type_groups, self._given, links)
            * outcome_chances(self._edge_odds, self._left_groups, self._left, links)
            * outcome_chances(self._edge_odds, self._right_groups, self._right, links)
            * outcome_chances(self._cut_odds, self._cut_groups, self._cut, links)
            * self._far
        )
        spurious = np.log(self._spurious_rates(chances, links))[self.piece_mark]
        spurious = np.exp(np.bincount(self.piece_link, spurious).clip(-300))
        ratios = (1 - missing[self.link_chance]) * made / spurious
        totals = missing + np.bincount(self.link_chance, ratios, len(missing))
        evidence = np.bincount(self.candidate, np.log(totals), len(prior))
        evidence /= 1 + X.get("rho", 0.15) * (np.bincount(self.candidate, minlength=len(prior)) - 1)
        chances = span_chances(self._candidates, prior + evidence, corpus.size)
        return chances, ratios * (chances[self.candidate] / totals)[self.link_chance]

    def _miss_rates(self, chances: np.ndarray, links: np.ndarray) -> np.ndarray:
        corpus, offered = self._corpus, self._offered
        begun = np.append(0, np.bincount(self._candidates.first, chances, corpus.size).cumsum())
        ended = np.bincount(self._candidates.stop, chances, corpus.size + 1).cumsum()
        before = np.digitize(ended[offered.first] - ended[self._idle_from], _MISSED_RUNS)
        after = np.digitize(begun[self._idle_to] - begun[offered.stop], _MISSED_RUNS)
        who = corpus.reading_annotator[self.reading]
        groupings = [
            joint(self._opening, before, self.closing, after),
            joint(who, self.closing),
            joint(who, offered.kind),
        ]
        if X.get("rk"): groupings.append(joint(self.reading, offered.kind))
        if X.get("sh"): groupings.append(joint(who, corpus.shape[offered.first]))
        if X.setdefault("rep", 2):
            key = joint(corpus.text_of, corpus.stem, corpus.shape)
            again = np.unique(key, return_index=True)[1][key] < np.arange(corpus.size)
            rep = again[offered.first] & again[offered.stop - 1]
            single = offered.stop - offered.first == 1
            groupings.append([0, joint(who, rep), joint(who, offered.kind, rep, single), joint(who, offered.kind, single)][X["rep"]])
        weights = chances[self.candidate]
        noticed = np.bincount(self.link_chance, links, len(weights))
        # Each chance is two weighted rows: missed, and noticed.
        rates = outcome_chances(
            np.repeat(_NOTICE_ODDS[:, None], 2 * len(weights), axis=1),
            [np.tile(grouping, 2) for grouping in groupings],
            np.repeat([0, 1], len(weights)),
            np.concatenate([weights - noticed, noticed]),
        )[: len(weights)].clip(1e-4, 1 - 1e-4)
        if X.setdefault("tie", 1):
            missed, seen = (np.bincount(offered.kind, w) + 1 for w in (weights - noticed, noticed))
            usual = missed.sum() / seen.sum() * X["tie"]
            odds = rates / (1 - rates) * np.minimum(usual * seen / missed, 1)[offered.kind]
            rates = odds / (1 + odds)
        return rates

    def _spurious_rates(self, chances: np.ndarray, links: np.ndarray) -> np.ndarray:
        """How likely each mark is to be made where no entity is: by annotator, shape and length."""
        corpus, marks = self._corpus, self._corpus.marks
        weights = np.maximum(1 - np.bincount(self.piece_mark, links[self.piece_link], len(marks.first)), 0)
        who = corpus.reading_annotator[corpus.mark_reading]
        read = np.bincount(corpus.reading_annotator, np.diff(corpus.offsets)[corpus.reading_text])
        overall = (weights.sum() + 1) / (read.sum() + 1 / _SPURIOUS_RATE)
        rates = ((np.bincount(who, weights, len(read)) + 1) / (read + 1 / overall))[who]

        def shares(values: np.ndarray, within: np.ndarray, count: int) -> np.ndarray:
            both = joint(within, values)
            return (np.bincount(both, weights)[both] + 1) / (
                np.bincount(within, weights)[within] + count
            )

        length = marks.stop - marks.first
        rates *= shares(marks.kind, who, len(corpus.tag_set.types))
        rates *= shares(np.minimum(length, 4), marks.kind * 0, 4) * 0.5 ** np.clip(length - 3, 0, 50)
        common = np.bincount(corpus.shape) / corpus.size
        shape = corpus.shape[marks.first]
        drawn = (np.bincount(shape, weights, len(common)) + 10 * common) / (weights.sum() + 10)
        rates *= (drawn / common)[shape]
        if X.get("burst"):
            due = (np.diff(corpus.offsets)[corpus.reading_text] * ((np.bincount(who, weights, len(read)) + 1) / (read + 1 / overall))[corpus.reading_annotator])[corpus.mark_reading]
            rates *= (np.bincount(corpus.mark_reading, weights)[corpus.mark_reading] - weights + 1) / (due + 1)
        if X.setdefault("lure", 0.5):
            word = joint(corpus.word, corpus.shape)
            exposure = np.diff(corpus.reading_offsets)[corpus.text_of] * overall * (drawn / common)[corpus.shape]
            due = np.bincount(word, exposure)[word[marks.first]]
            key = word[marks.first]
            rates *= (np.bincount(key, weights)[key] - weights + X["lure"]) / (due + X["lure"])
        return rates * X.get("sp", 1)


X = {}
