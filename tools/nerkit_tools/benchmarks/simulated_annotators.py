"""Simulated annotators, with habits that the public simulated corpus does not have."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nerkit.annotators import reference
from nerkit.documents import Document
from nerkit.text.spans import Span

_WORD = re.compile(r"\w+")
_NEXT_WORD = re.compile(r" \w+")
_EDGE_HABITS = ("loses first word", "loses last word", "takes next word", "cuts into words")


@dataclass(frozen=True)
class _Annotator:
    misses: dict[str, float]  # by type
    edge_habit: tuple[str, str, float]  # what, for which type, how often
    confusion: tuple[str, str, float]  # which type, for which, how often
    skips_repeats: float
    dozes: float  # the chance of skipping a third of a text
    invents: float  # the chance of marking any one long word

    @classmethod
    def draw(cls, types: Sequence[str], rng: random.Random) -> "_Annotator":
        spammer = rng.random() < 0.08
        return cls(
            {kind: 0.8 if spammer else rng.betavariate(1.2, 7) for kind in types},
            (rng.choice(_EDGE_HABITS), rng.choice(types), rng.uniform(0.2, 0.9)),
            (rng.choice(types), rng.choice(types), rng.uniform(0, 0.3)),
            rng.choice((0, 0, 0.8)),
            rng.choice((0, 0, 0.5)),
            0.1 if spammer else rng.uniform(0, 0.006),
        )

    def read(self, text: str, gold: frozenset[Span], rng: random.Random) -> Iterator[Span]:
        asleep = rng.uniform(0, 2 / 3) if rng.random() < self.dozes else 2
        for start, end, kind in sorted(gold):
            repeated = text.find(text[start:end]) < start
            if (
                rng.random() < self.misses[kind]
                or (repeated and rng.random() < self.skips_repeats)
                or 0 < start / len(text) - asleep < 1 / 3
            ):
                continue
            confused = kind == self.confusion[0] and rng.random() < self.confusion[2]
            for edges in self._edges(text, Span(start, end, kind), rng):
                yield Span(*edges, self.confusion[1] if confused else kind)
        for word in _WORD.finditer(text):
            wanted = len(word[0]) > 4 and rng.random() < self.invents
            if wanted and not any(span.start <= word.start() < span.end for span in gold):
                yield Span(*word.span(), rng.choice(list(self.misses)))

    def _edges(self, text: str, span: Span, rng: random.Random) -> list[tuple[int, int]]:
        habit, kind, rate = self.edge_habit
        start, end, _ = span
        words = [word.span() for word in _WORD.finditer(text, start, end)]
        if kind != span.type or rng.random() >= rate:
            return [(start, end)]
        if habit == "takes next word":
            following = _NEXT_WORD.match(text, end)
            return [(start, following.end() if following else end)]
        if len(words) < 2:
            return [(start, end)]
        if habit == "cuts into words":
            return words
        return [(words[1][0], end) if habit == "loses first word" else (start, words[-2][1])]


def simulate(
    documents: Sequence[Document], *, readers: Sequence[int] = (1, 2, 3), seed: int = 0
) -> list[Document]:
    """Have each text of a clean corpus read by a number of annotators drawn from ``readers``.

    There are as many annotators as gives each about 40 texts, and at least five.
    """
    rng = random.Random(seed)
    gold = reference(documents)
    types = sorted({span.type for spans in gold for span in spans})
    count = max(5, len(documents) * sum(readers) // len(readers) // 40)
    crowd = {f"simulated-{number}": _Annotator.draw(types, rng) for number in range(count)}
    return [
        Document(
            document.id,
            document.text,
            {
                who: frozenset(crowd[who].read(document.text, spans, rng))
                for who in rng.sample(list(crowd), rng.choice(readers))
            },
        )
        for document, spans in zip(documents, gold, strict=True)
    ]
