"""What the neural taggers share: their training targets, and entities from probabilities."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Iterator, NamedTuple, Sequence

import numpy as np

from nerkit.documents import LabelledText
from nerkit.text.bio import TagSet
from nerkit.text.decoding import find_entities
from nerkit.text.indexed import IndexedTexts
from nerkit.text.spans import Entity

_CHARACTERS_AT_ONCE = 500_000


class TrainingSet:
    """Labelled texts with each token's distribution over tags, [tokens, tags]."""

    def __init__(self, labelled: Sequence[LabelledText], tag_set: TagSet) -> None:
        self.labelled = labelled
        self.tag_set = tag_set
        self.texts = IndexedTexts.of(example.text for example in labelled)
        self.targets = np.concatenate(
            [
                tag_set.encode_soft(tokens, example.spans)
                for tokens, example in zip(self.texts.texts, labelled)
            ]
        )

    @property
    def inside(self) -> np.ndarray:
        """The tokens that may well continue an entity."""
        return self.targets[:, 2::2].sum(axis=1) > 0.1


class Reading(NamedTuple):
    """What an encoder makes of texts. Its rows are zero for the last ``unread`` tokens."""

    probabilities: np.ndarray  # [tokens, tags]; all zero if no layer was tuned
    contexts: np.ndarray  # [tokens, size] int8 word vectors for the BiLSTM-CRF
    unread: int


class NeuralTagger(ABC):
    tag_set: TagSet

    @abstractmethod
    def probabilities(self, texts: IndexedTexts) -> np.ndarray:
        """Each token's distribution over tags, [tokens, tags]."""

    def predict(self, texts: Sequence[str]) -> list[list[Entity]]:
        found = []
        for part in _parts(texts):
            indexed = IndexedTexts.of(part)
            found += find_entities(indexed.texts, self.probabilities(indexed), self.tag_set)
        return found


def _parts(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of texts of bounded size, which keep memory flat."""
    start = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        if size >= _CHARACTERS_AT_ONCE or stop == len(texts):
            yield texts[start:stop]
            start, size = stop, 0
