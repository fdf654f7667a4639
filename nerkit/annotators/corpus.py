"""An annotated corpus as flat arrays, in an order that does not depend on that of its records.

All texts' tokens lie end to end, with one blank token before and after each text. A reading is
one annotator's pass over one text, and a mark is one span of a reading, widened to whole tokens.
Of the overlapping spans in one reading, the outer counts.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from typing import Hashable, Iterable, NamedTuple, Sequence

import numpy as np

from nerkit.annotators.rates import joint
from nerkit.documents import Document, LabelledText
from nerkit.text.bio import TagSet
from nerkit.text.spans import Span, outermost
from nerkit.text.tokens import LINE_BREAK, gap_kind, plain, tokenize, zero_digits

_PAIRED = frozenset('«»„“”"()[]')


class Ranges(NamedTuple):
    """Spans as parallel arrays: the first token, the token after the last, the type's number."""

    first: np.ndarray
    stop: np.ndarray
    kind: np.ndarray

    def at(self, rows: np.ndarray) -> Ranges:
        return Ranges(self.first[rows], self.stop[rows], self.kind[rows])


def _numbered(values: Iterable[Hashable]) -> np.ndarray:
    """Equal values get equal numbers, in order of appearance."""
    numbers: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), np.int64)


def spread(firsts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For every member of every range: which range it is in, and the member."""
    sizes = stops - firsts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (stops - sizes.cumsum())[owners]


def _shape(word: str) -> str:
    if not word:
        return "edge"
    if word[0].isdigit():
        return "0" * min(len(word), 5)
    if not word[0].isalpha():
        return word[0] if word[0] in '.,-"«»():' else "sign"
    if word[0].isupper():
        return "X" if len(word) == 1 else "XX" if word.isupper() else "Xx"
    return "x" if len(word) <= 2 else "xx"


class Corpus:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.order = sorted(range(len(documents)), key=lambda at: _content(documents[at]))
        self.documents = [documents[at] for at in self.order]
        self.tokens = [tokenize(document.text) for document in self.documents]
        self.offsets = np.cumsum([1, *(len(tokens) + 1 for tokens in self.tokens)])
        self.size = int(self.offsets[-1])
        self.text_of = np.repeat(np.arange(len(documents)), np.diff([0, *self.offsets[1:]]))
        self.tag_set = TagSet.of(
            span for each in documents for spans in each.annotations.values() for span in spans
        )
        self._describe_tokens()
        self._collect_marks()

    def _describe_tokens(self) -> None:
        words = ["", *(word for tokens in self.tokens for word in (*tokens.words, ""))]
        gaps = ["", *(gap for tokens in self.tokens for gap in (*tokens.gaps, "\n"))]
        forms = _numbered(words)
        spellings = [word and plain(word) for word in dict.fromkeys(words)]
        folded = [zero_digits(word.lower()) for word in spellings]
        self.blank = forms == 0
        self.word = _numbered(folded)[forms]
        self.stem = _numbered(word[: max(4, min(6, len(word) - 2))] for word in folded)[forms]
        self.ending = _numbered(word[-3:] for word in folded)[forms]
        self.shape = _numbered(map(_shape, spellings))[forms]
        # Words this short are mostly prepositions and articles, whatever their case.
        self.particle = np.array([len(word) <= 2 and word.isalpha() for word in spellings])[forms]
        self.name_like = np.array([len(word) > 2 and word.isalpha() for word in spellings])[forms]
        self.paired = np.array([word in _PAIRED for word in spellings])[forms]
        mentions = joint(self.text_of, self.stem, self.shape)
        self.repeated = np.unique(mentions, return_index=True)[1][mentions] < np.arange(self.size)
        self.gap = np.fromiter(map(gap_kind, gaps), np.int64)  # what lies before each token
        self.gap[self.offsets[:-1]] = LINE_BREAK

    def _collect_marks(self) -> None:
        self.annotators = sorted({who for each in self.documents for who in each.annotations})
        numbers = {who: number for number, who in enumerate(self.annotators)}
        kinds = {kind: number for number, kind in enumerate(self.tag_set.types)}
        readings: list[tuple[int, int]] = []
        marks = [np.empty((0, 4), np.int64)]
        for text, (document, tokens) in enumerate(zip(self.documents, self.tokens)):
            for who, spans in sorted(document.annotations.items()):
                rows = [
                    (len(readings), start, end, kinds[kind])
                    for start, end, kind in outermost(spans)
                ]
                found = np.array(rows, np.int64).reshape(-1, 4)
                found[:, 1] = tokens.ends.searchsorted(found[:, 1], "right") + self.offsets[text]
                found[:, 2] = tokens.starts.searchsorted(found[:, 2]) + self.offsets[text]
                marks.append(found[found[:, 1] < found[:, 2]])
                readings.append((text, numbers[who]))
        self.reading_text, self.reading_annotator = np.array(readings, np.int64).reshape(-1, 2).T
        self.mark_reading, *ranges = np.unique(np.concatenate(marks), axis=0).T
        self.marks = Ranges(*ranges)
        # Text t has the readings from reading_offsets[t] up to reading_offsets[t + 1].
        self.reading_offsets = self.reading_text.searchsorted(np.arange(len(self.offsets)))

    def tag_shares(self, spans: Ranges, chances: np.ndarray) -> np.ndarray:
        """Each token's distribution over BIO tags, [tokens, tags]."""
        owners, tokens = spread(spans.first, spans.stop)
        tags = 2 * spans.kind[owners] + 1 + (tokens > spans.first[owners])
        width = len(self.tag_set)
        sums = np.bincount(tokens * width + tags, chances[owners], self.size * width)
        shares = sums.astype(np.float32).reshape(self.size, width)
        shares[:, 0] = np.maximum(1 - shares.sum(axis=1), 0)
        return shares

    def aligned(self, tag_set: TagSet, texts: Sequence[np.ndarray]) -> np.ndarray:
        """A tagger's [tokens, tags] probabilities for each document as given, as one array."""
        if len(texts) != len(self.order):
            raise ValueError(f"expected a voice on {len(self.order)} texts, got {len(texts)}")
        shares = np.zeros((self.size, len(tag_set)), np.float32)
        shares[:, 0] = 1
        for at, tokens, offset in zip(self.order, self.tokens, self.offsets):
            expected = (len(tokens), len(tag_set))
            if texts[at].shape != expected:
                raise ValueError(f"text {at + 1}: expected shape {expected}, got {texts[at].shape}")
            shares[offset : offset + len(tokens)] = texts[at]
        return shares

    def labelled(self, spans: Ranges, chances: np.ndarray) -> list[LabelledText]:
        """The spans in characters, with the documents back in the order given."""
        found: list[dict[Span, float]] = [{} for _ in self.documents]
        edges = [self._edges(text) for text in range(len(found))]
        rows = zip(self.text_of[spans.first].tolist(), *(part.tolist() for part in spans))
        for (text, first, stop, kind), chance in zip(rows, chances.tolist()):
            starts, ends = edges[text]
            offset = self.offsets[text]
            span = Span(starts[first - offset], ends[stop - 1 - offset], self.tag_set.types[kind])
            found[text][span] = min(chance, 1.0)
        return [
            LabelledText(self.documents[text].text, dict(sorted(found[text].items())))
            for text in np.argsort(self.order)
        ]

    def _edges(self, text: int) -> tuple[list[int], list[int]]:
        """Where a span may start and end in each token: inside it, if most who chose it say so."""
        tokens = self.tokens[text]
        spans = [span for each in self.documents[text].annotations.values() for span in each]
        starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
        for edges, side in ((starts, 0), (ends, 1)):
            votes = Counter(span[side] for span in spans)
            for place in sorted(votes.keys() - edges):
                if votes[place] > 1:
                    token, stop = tokens.covering(place, place)
                    if token < stop and votes[place] > votes[edges[token]]:
                        edges[token] = place if side == 0 or place > starts[token] else ends[token]
        return starts, ends


def _content(document: Document) -> tuple[str, list[tuple[str, list[Span]]]]:
    return document.text, sorted((who, sorted(each)) for who, each in document.annotations.items())
