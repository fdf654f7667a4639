"""Which entities an annotator misses, and what they mark where there is none."""

from __future__ import annotations

import numpy as np

from nerkit.annotators.corpus import Corpus, Ranges
from nerkit.annotators.links import Links
from nerkit.annotators.rates import Choice, joint

_MISS_ODDS = 0.25
_MISSED_RUNS = (0.5, 1.5, 3.5, 7.5)
_SPURIOUS_RATE = 0.001  # marks a token, believed beforehand
_LURE_SHRINKAGE = 0.5


def miss_rates(
    corpus: Corpus, links: Links, candidates: Ranges, chances: np.ndarray, link_chances: np.ndarray
) -> np.ndarray:
    """For each occasion, the chance that a true entity there goes unmarked."""
    offered, who = links.offered, links.annotator
    # A run of missed entities next to this one shows a passage skipped, or a text left unfinished.
    begun = np.append(0, np.bincount(candidates.first, chances, corpus.size).cumsum())
    ended = np.bincount(candidates.stop, chances, corpus.size + 1).cumsum()
    before = np.digitize(ended[offered.first] - ended[links.idle_from], _MISSED_RUNS)
    after = np.digitize(begun[links.idle_to] - begun[offered.stop], _MISSED_RUNS)
    repeated = corpus.repeated[offered.first] & corpus.repeated[offered.stop - 1]
    groupings = [
        joint(links.opening, before, links.closing, after),
        joint(who, links.closing),
        joint(who, offered.kind),
        joint(who, offered.kind, repeated, offered.stop - offered.first == 1),
    ]

    # Each occasion is two weighted rows: missed, and noticed.
    count = len(who)
    noticed = np.bincount(links.occasion, link_chances, count)
    missed = np.maximum(chances[links.candidate] - noticed, 0)
    choice = Choice(
        np.broadcast_to([[_MISS_ODDS], [1]], (2, 2 * count)),
        [np.tile(grouping, 2) for grouping in groupings],
        np.repeat([0, 1], count),
    )
    rates = np.exp(choice.log_chances(np.append(missed, noticed))[:count]).clip(1e-4, 1 - 1e-4)

    # Left free, EM would take whatever a few people over-mark for entities that most overlook.
    # So the crowd as a whole may miss no type more often than it misses entities in general.
    misses, hits = (np.bincount(offered.kind, weights) + 1 for weights in (missed, noticed))
    limit = np.minimum(misses.sum() / hits.sum() * hits / misses, 1)
    odds = rates / (1 - rates) * limit[offered.kind]
    return odds / (1 + odds)


def spurious_rates(corpus: Corpus, links: Links, link_chances: np.ndarray) -> np.ndarray:
    """For each mark, the chance that its annotator makes it where no entity is."""
    marks, who = corpus.marks, corpus.reading_annotator[corpus.mark_reading]
    explained = np.bincount(links.piece_mark, link_chances[links.piece_link], len(who))
    spurious = np.maximum(1 - explained, 0)

    def share(values: np.ndarray, within: np.ndarray, count: int) -> np.ndarray:
        both = joint(within, values)
        alike, among = np.bincount(both, spurious)[both], np.bincount(within, spurious)[within]
        return (alike + 1) / (among + count)

    read = np.bincount(corpus.reading_annotator, np.diff(corpus.offsets)[corpus.reading_text])
    overall = (spurious.sum() + 1) / (read.sum() + 1 / _SPURIOUS_RATE)
    rates = ((np.bincount(who, spurious, len(read)) + 1) / (read + 1 / overall))[who]
    rates *= share(marks.kind, who, len(corpus.tag_set.types))
    length = marks.stop - marks.first
    rates *= share(np.minimum(length, 4), np.zeros_like(who), 4) * 0.5 ** np.clip(length - 3, 0, 50)

    common = np.bincount(corpus.shape) / corpus.size
    shape = corpus.shape[marks.first]
    drawn = (np.bincount(shape, spurious, len(common)) + 10 * common) / (spurious.sum() + 10)
    pull = (drawn / common)[corpus.shape]

    # Some words lure several people, whose marks then are not independent evidence.
    words = joint(corpus.word, corpus.shape)
    word = words[marks.first]
    due = np.bincount(words, np.diff(corpus.reading_offsets)[corpus.text_of] * overall * pull)[word]
    others = np.bincount(word, spurious)[word] - spurious
    return rates * pull[marks.first] * (others + _LURE_SHRINKAGE) / (due + _LURE_SHRINKAGE)
