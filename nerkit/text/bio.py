"""BIO tags: from spans, from tags back to spans, and which tag may follow which.

Tag 0 is O. For type number t, tag 2t + 1 is B and tag 2t + 2 is I.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Iterable, Mapping

import numpy as np

from nerkit.text.spans import Span, outermost
from nerkit.text.tokens import Tokens


@dataclass(frozen=True)
class TagSet:
    types: tuple[str, ...]

    @classmethod
    def of(cls, spans: Iterable[Span]) -> TagSet:
        return cls(tuple(sorted({span.type for span in spans})))

    def __len__(self) -> int:
        return 2 * len(self.types) + 1

    def encode(self, tokens: Tokens, spans: Iterable[Span]) -> np.ndarray:
        """One tag per token. Spans widen to whole tokens; of overlapping ones the outer wins."""
        tags = np.zeros(len(tokens), np.int64)
        ranges = (Span(*tokens.covering(start, end), kind) for start, end, kind in spans)
        for first, stop, kind in outermost(span for span in ranges if span.start < span.end):
            tags[first] = 2 * self.types.index(kind) + 1
            tags[first + 1 : stop] = tags[first] + 1
        return tags

    def encode_soft(self, tokens: Tokens, spans: Mapping[Span, float]) -> np.ndarray:
        """Each token's distribution over tags, [tokens, tags], from spans with probabilities.

        Where overlapping spans claim more than a whole token, the likelier and longer go first.
        """
        shares = np.zeros((len(tokens), len(self)), np.float32)
        shares[:, 0] = 1
        for span in sorted(spans, key=lambda span: (-spans[span], span.start - span.end, span)):
            first, stop = tokens.covering(span.start, span.end)
            if first < stop:
                share = min(spans[span], shares[first:stop, 0].min())
                begin = 2 * self.types.index(span.type) + 1
                shares[first:stop, 0] -= share
                shares[first, begin] += share
                shares[first + 1 : stop, begin + 1] += share
        return shares

    def decode(self, tokens: Tokens, tags: np.ndarray) -> list[Span]:
        firsts, stops = entity_ranges(tags)
        return [
            Span(start, end, self.types[(tag - 1) // 2])
            for start, end, tag in zip(
                tokens.starts[firsts].tolist(),
                tokens.ends[stops - 1].tolist(),
                tags[firsts].tolist(),
            )
        ]


def is_inside(tags: np.ndarray) -> np.ndarray:
    return (tags > 0) & (tags % 2 == 0)


def legal_transitions(size: int) -> np.ndarray:
    """[previous, next]: I may follow only B or I of its type. Row 0 also holds at the start."""
    tags = np.arange(size)
    previous = tags[:, None]
    return ~is_inside(tags) | (previous == tags) | (previous == tags - 1)


def entity_ranges(tags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entity's first token and the token after its last. A stray I begins an entity."""
    padded = np.concatenate(([0], tags, [0]))
    before, after = padded[:-1], padded[1:]
    goes_on = is_inside(after) & ((before == after) | (before == after - 1))
    return np.flatnonzero((after > 0) & ~goes_on), np.flatnonzero((before > 0) & ~goes_on)


def count_misfits(tokens: Tokens, spans: Iterable[Span]) -> Counter[str]:
    """Count the spans that tags cannot hold as they are: snapped, blank or overlapping."""
    counts: Counter[str] = Counter()
    ranges = set()
    for start, end, kind in spans:
        first, stop = tokens.covering(start, end)
        if first >= stop:
            counts["blank"] += 1
            continue
        ranges.add(Span(first, stop, kind))
        counts["snapped"] += bool(tokens.starts[first] != start or tokens.ends[stop - 1] != end)
    counts["overlapping"] = len(ranges) - len(outermost(ranges))
    return +counts
