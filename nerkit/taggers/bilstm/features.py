"""The network's inputs: what a word is like on its own, and how a token stands in its text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Callable, NamedTuple, Sequence

import numpy as np

from nerkit.taggers.bilstm import mystem
from nerkit.taggers.bilstm.gazetteer import Counts, Gazetteer, stems_by_text
from nerkit.taggers.bilstm.vectors import Vectors
from nerkit.text.indexed import LINE_BREAK, SHAPES, IndexedTexts
from nerkit.text.stems import Stems, fold

CHARACTER_SLOTS = 2048  # a slot for each letter of the Latin, Greek and Cyrillic alphabets
_HEAD, _TAIL = 4, 7  # of a long word, the characters that are kept
SPELLING_WIDTH = _HEAD + _TAIL + 2
FIRST_PHRASE_FEATURE = 3  # among a token's features
_LONGEST_QUOTE = 8


class Inputs(NamedTuple):
    vectors: np.ndarray  # [words, size]
    spellings: np.ndarray  # [words, SPELLING_WIDTH]
    word_features: np.ndarray  # [words, features]; the stem is first
    word_ids: np.ndarray  # [tokens]
    token_features: np.ndarray  # [tokens, features]
    contexts: np.ndarray  # [tokens, size] int8, from an encoder; zeros where it did not read

    def only(self, tokens: np.ndarray) -> Inputs:
        """The inputs of these tokens, with the rows of their words alone."""
        words, where = np.unique(self.word_ids[tokens].ravel(), return_inverse=True)
        word_ids = where.reshape(self.word_ids[tokens].shape)
        return Inputs(
            self.vectors[words],
            self.spellings[words],
            self.word_features[words],
            word_ids,
            self.token_features[tokens],
            self.contexts[tokens],
        )


@dataclass
class Featurizer:
    """Features are named by strings and numbered in training; 0 is "none, or not known"."""

    vectors: Vectors
    stems: Stems = field(default_factory=lambda: Stems({}))
    labelled: Gazetteer = field(default_factory=lambda: Gazetteer({}))
    listed: Gazetteer = field(default_factory=lambda: Gazetteer({}))
    numbers: dict[str, int] = field(default_factory=lambda: {"": 0})
    mystem: bool = False

    def inputs(self, texts: IndexedTexts) -> Inputs:
        known = self.numbers.get
        return self._inputs(texts, [{}] * len(texts.texts), lambda name: known(name, 0))

    def learn(self, texts: IndexedTexts, own: Sequence[Counts]) -> Inputs:
        """The inputs of the training texts, whose features get their numbers here."""
        numbers = dict(self.numbers)
        inputs = self._inputs(texts, own, lambda name: numbers.setdefault(name, len(numbers)))
        features = np.hstack([inputs.word_features[inputs.word_ids], inputs.token_features])
        # What only one text has could only be memorised, and a new text will not have it.
        pairs = np.unique(texts.text_ids[:, None] * len(numbers) + features)
        kept = np.bincount(pairs % len(numbers), minlength=len(numbers)) > 1
        kept[: len(self.numbers)] = True
        renumbered = (kept.cumsum() - 1) * kept
        self.numbers = {name: int(renumbered[old]) for name, old in numbers.items() if kept[old]}
        return inputs._replace(
            word_features=renumbered[inputs.word_features],
            token_features=renumbered[inputs.token_features],
        )

    def _inputs(
        self, texts: IndexedTexts, own: Sequence[Counts], number: Callable[[str], int]
    ) -> Inputs:
        folded = [fold(word) for word in texts.words]
        stems = [self.stems(word) for word in folded]
        rows = self.vectors.rows(folded)
        lengths = np.array([min(len(word), 6) for word in folded], np.int64)
        latin = np.array([word.isascii() for word in folded], np.int64)

        def coded(name: str, codes: np.ndarray) -> np.ndarray:
            values, where = np.unique(codes, return_inverse=True)
            return np.array([number(f"{name} {value}") for value in values], np.int64)[where]

        word_features: list[Any] = [
            [number(f"stem {stem}") for stem in stems],
            [number(f"end {word[-3:]}") for word in folded],
            coded("shape", (texts.word_shapes * 10 + lengths) * 2 + latin),
            # How rare a word is, and whether it has a vector at all, hints at a name.
            coded("rank", np.log2(rows + 1).astype(np.int64) // 2 * 10 + texts.word_shapes),
        ]
        if self.mystem:
            word_features += [list(map(number, c)) for c in zip(*mystem.morphology(texts.words))]

        token_features = [
            coded("gap", texts.gaps),
            coded("quoted", _quoted(texts)),
            coded("case", _case_in_text(texts, stems)),
        ]
        by_text = stems_by_text(texts, stems)
        phrases = [self.labelled.features(*text, number) for text in zip(by_text, own)]
        token_features.append(np.concatenate(phrases))
        if self.listed.counts:
            phrases = [self.listed.features(text, {}, number) for text in by_text]
            token_features.append(np.concatenate(phrases))
        return Inputs(
            self.vectors.table[rows].astype(np.float32),
            _spellings(texts.words),
            np.stack(word_features, axis=1),
            texts.word_ids,
            np.stack(token_features, axis=1),
            np.zeros((len(texts), 0), np.int8),
        )

    def as_dict(self) -> dict[str, Any]:
        return {
            "stems": self.stems.lengths,
            "labelled": self.labelled.counts,
            "listed": self.listed.counts,
            "features": list(self.numbers),
            "mystem": self.mystem,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any], vectors: Vectors) -> Featurizer:
        return cls(
            vectors,
            Stems(saved["stems"]),
            Gazetteer(saved["labelled"]),
            Gazetteer(saved["listed"]),
            {name: number for number, name in enumerate(saved["features"])},
            saved["mystem"],
        )


def _spellings(words: Sequence[str]) -> np.ndarray:
    short = (word if len(word) <= _HEAD + _TAIL else word[:_HEAD] + word[-_TAIL:] for word in words)
    marked = np.array([f"\x02{word}\x03" for word in short], f"U{SPELLING_WIDTH}")
    return (marked.view(np.uint32) % CHARACTER_SLOTS).astype(np.int64).reshape(-1, SPELLING_WIDTH)


def _quoted(texts: IndexedTexts) -> np.ndarray:
    """Whether a token lies in a quotation or brackets short enough to hold a name."""
    straight = texts.is_any('"“”')
    opens = texts.is_any("«„(") | (straight & (texts.gaps > 0))
    closes = texts.is_any("»)") | (straight & (texts.gaps == 0))
    marks = np.flatnonzero(opens | closes)
    first, last = marks[:-1], marks[1:]
    text_ids = texts.text_ids
    paired = opens[first] & closes[last] & (last - first <= _LONGEST_QUOTE)
    paired &= text_ids[first] == text_ids[last]
    steps = np.zeros(len(texts) + 1, np.int64)
    kind = 1 + texts.is_any("(")[first[paired]]
    steps[first[paired] + 1] += kind
    steps[last[paired]] -= kind
    return steps[:-1].cumsum()


def _case_in_text(texts: IndexedTexts, stems: Sequence[str]) -> np.ndarray:
    """How the rest of the text writes a capitalised word: small, capitalised midway, or quoted."""
    shapes = texts.word_shapes[texts.word_ids]
    capital = np.isin(shapes, [SHAPES.index("title"), SHAPES.index("upper")])
    after_quote = np.roll(texts.is_any('«„“"'), 1) & (texts.gaps == 0)
    opening = np.roll(texts.is_any(".!?…:—–"), 1) | (texts.gaps == LINE_BREAK) | after_quote
    after_capital = np.roll(capital, 1) & ~opening
    groups = texts.groups(stems)
    code = np.zeros(len(texts), np.int64)
    for clue in (shapes == SHAPES.index("lower"), capital & ~opening, after_quote, after_capital):
        code = 2 * code + (np.bincount(groups, clue)[groups] > clue)
    return (code + 1) * capital
