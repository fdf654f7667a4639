"""An annotator's habits in words, from how their spans depart from the merged ones."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from typing import Sequence

from nerkit.text.spans import Span, outermost

_LEAST_COUNT = 3
_LEAST_SHARE = 0.05
_LEAST_MISSED_SHARE = 0.15
_UNFINISHED_SHARE = 0.25  # of a text's entities lying after the last mark
_MISSES = "misses"


class Mistakes:
    """A tally over one annotator's texts."""

    def __init__(self) -> None:
        self._entities: Counter[str] = Counter()
        self._cases: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._texts = self._unfinished = self._marks = self._spurious = self._slips = 0

    def add(self, text: str, given: frozenset[Span], merged: Sequence[Span]) -> None:
        """``merged`` is in order and without overlaps."""
        starts, ends = [span.start for span in merged], [span.end for span in merged]
        touching: list[list[Span]] = [[] for _ in merged]
        for mark in sorted(given):
            touched = range(bisect_right(ends, mark.start), bisect_left(starts, mark.end))
            self._spurious += not touched
            for number in touched:
                touching[number].append(mark)
        left = len(merged) - bisect_left(starts, max((mark.end for mark in given), default=0))
        unfinished = left >= max(_LEAST_COUNT, _UNFINISHED_SHARE * len(merged))
        self._texts += 1
        self._unfinished += unfinished
        self._marks += len(given)
        for entity, marks in zip(merged[: -left if unfinished else None], touching):
            self._entities[entity.type] += 1
            if entity not in marks:
                self._compare(text, entity, outermost(marks))

    def _compare(self, text: str, entity: Span, marks: list[Span]) -> None:
        if len(marks) != 1:
            self._cases["cuts into pieces" if marks else _MISSES, entity.type][""] += 1
            return
        mark = marks[0]
        if mark.type != entity.type:
            self._cases[f"gives the type {mark.type} to", entity.type][""] += 1
        differences = {
            "adds text before": text[mark.start : entity.start],
            "drops the start of": text[entity.start : mark.start],
            "drops the end of": text[mark.end : entity.end],
            "adds text after": text[entity.end : mark.end],
        }
        for what, piece in differences.items():
            if len(piece) == 1 and (piece.isalnum() or piece.isspace()):
                self._slips += 1
            elif piece:
                self._cases[what, entity.type][" ".join(piece.lower().split())[:20]] += 1

    def habits(self) -> list[str]:
        """What happens often enough to mention, the commonest first."""
        found = [
            (self._unfinished, self._texts, "stops early in {} of texts", "", _LEAST_SHARE),
            (self._spurious, self._marks, "{} of marks are on no entity", "", _LEAST_SHARE),
            (self._slips, self._marks, "slips by a character in {} of marks", "", _LEAST_SHARE),
        ]
        for (what, kind), pieces in self._cases.items():
            common = sorted(filter(None, pieces), key=lambda piece: (-pieces[piece], piece))[:3]
            examples = f" ({', '.join(map(repr, common))})" if common else ""
            least = _LEAST_MISSED_SHARE if what == _MISSES else _LEAST_SHARE
            count, total = sum(pieces.values()), self._entities[kind]
            found.append((count, total, what + " {}", f" of {kind}{examples}", least))
        often = [
            (-count / total, pattern.replace("{}", f"{count / total:.0%}") + rest)
            for count, total, pattern, rest, least in found
            if count >= max(_LEAST_COUNT, least * total)
        ]
        return [sentence for _, sentence in sorted(often)]
