"""Dictionary features: where a text has phrases that other texts labelled, or a word list holds."""

from __future__ import annotations

from collections import Counter
from typing import Callable, Dict, Iterator, Sequence

import numpy as np

from nerkit.text.bio import TagSet, entity_ranges
from nerkit.text.indexed import IndexedTexts

# For a phrase: in how many texts it bore each label, and under SEEN, in how many it occurred.
Counts = Dict[str, Dict[str, int]]
SEEN = ""
_LONGEST_PHRASE = 12


class Gazetteer:
    """Phrases are stems joined by spaces."""

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self._beginnings = {
            " ".join(stems[:length])
            for stems in map(str.split, counts)
            for length in range(1, len(stems) + 1)
        }

    def matches(self, stems: Sequence[str]) -> Iterator[tuple[int, int, str]]:
        """Every occurrence of every phrase."""
        beginnings = self._beginnings
        for first in [index for index, stem in enumerate(stems) if stem in beginnings]:
            phrase, stop = stems[first], first + 1
            while phrase in beginnings:
                if phrase in self.counts:
                    yield first, stop, phrase
                if stop == len(stems):
                    break
                phrase, stop = f"{phrase} {stems[stop]}", stop + 1

    def features(
        self, stems: Sequence[str], own: Counts, number: Callable[[str], int]
    ) -> np.ndarray:
        """The feature of each token of one text; longer phrases override shorter ones.

        ``own`` is what this very text added to the counts. It is taken away, so that training
        sees the dictionary as a new text will.
        """
        features = [0] * len(stems)
        for first, stop, phrase in sorted(self.matches(stems), key=lambda at: at[1] - at[0]):
            label = _verdict(self.counts[phrase], own.get(phrase, {}))
            if label:
                features[first:stop] = [number(f"{label} inside")] * (stop - first)
                features[stop - 1] = number(f"{label} last")
                features[first] = number(f"{label} first" if stop - first > 1 else f"{label} whole")
        return np.array(features, np.int64)


def _verdict(counts: dict[str, int], own: dict[str, int]) -> str | None:
    if own:
        counts = {label: count - own.get(label, 0) for label, count in counts.items()}
    count, label = max((count, label) for label, count in counts.items() if label != SEEN)
    if 4 * count < counts[SEEN] or not count:
        return None
    return f"{label} {'mostly' if 3 * count >= 2 * counts[SEEN] else 'sometimes'}"


def stems_by_text(texts: IndexedTexts, stems: Sequence[str]) -> list[list[str]]:
    flat = np.array(stems, object)[texts.word_ids].tolist()
    return [flat[start:stop] for start, stop in zip(texts.offsets, texts.offsets[1:])]


def count_phrases(
    stems: Sequence[Sequence[str]],
    tags: Sequence[np.ndarray],
    keys: Sequence[str],
    tag_set: TagSet,
    earlier: Counts,
) -> tuple[Gazetteer, list[Counts]]:
    """Add the labelled phrases of a corpus to ``earlier``; also return each text's own share.

    Texts with the same key are copies, and count as one.
    """
    facts: dict[str, set[tuple[str, str]]] = {key: set() for key in keys}
    for key, text, text_tags in zip(keys, stems, tags):
        for first, stop in zip(*entity_ranges(text_tags)):
            if stop - first <= _LONGEST_PHRASE:
                label = tag_set.types[(text_tags[first] - 1) // 2]
                facts[key].add((" ".join(text[first:stop]), label))
    totals = {phrase: Counter(counts) for phrase, counts in earlier.items()}
    for found in facts.values():
        totals.update((phrase, Counter()) for phrase, _ in found if phrase not in totals)
    gazetteer = Gazetteer(dict(sorted(totals.items())))
    for key, text in zip(keys, stems):
        facts[key].update((phrase, SEEN) for _, _, phrase in gazetteer.matches(text))

    shares: dict[str, Counts] = {key: {} for key in keys}
    for key, found in facts.items():
        for phrase, label in sorted(found):
            totals[phrase][label] += 1
            shares[key].setdefault(phrase, {})[label] = 1
    return gazetteer, [shares[key] for key in keys]
