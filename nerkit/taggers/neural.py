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

    def __init__(
        self, labelled: Sequence[LabelledText], tag_set: TagSet, texts: IndexedTexts
    ) -> None:
        self.labelled, self.tag_set, self.texts = labelled, tag_set, texts
        self.targets = np.concatenate(
            [
                tag_set.encode_soft(tokens, example.spans)
                for tokens, example in zip(self.texts.texts, labelled)
            ]
        )

    @property
    def lessons(self) -> np.ndarray:
        """The targets, with -1 for tags of the types that a text was not annotated for."""
        kinds = [None, *(kind for kind in self.tag_set.types for _ in "BI")]
        unknown = np.array(
            [
                [kind is not None and not each.covers(kind) for kind in kinds]
                for each in self.labelled
            ]
        )
        return np.where(unknown[self.texts.text_ids], np.float32(-1), self.targets)

    @property
    def inside(self) -> np.ndarray:
        """The tokens that may well continue an entity."""
        return self.targets[:, 2::2].sum(axis=1) > 0.1


def completed(lessons: np.ndarray, beliefs: np.ndarray) -> np.ndarray:
    """Targets from ``TrainingSet.lessons``: where "no entity" may hide a type that nobody looked
    for, it is shared out as the network itself believes, so that nothing is taught about that type.
    """
    unknown = lessons < 0
    if not unknown.any():
        return lessons
    unknown[..., 0] = True
    shares = (beliefs + 1e-12) * unknown
    shares *= lessons[..., :1] / shares.sum(axis=-1, keepdims=True)
    return np.where(unknown, shares, lessons).astype(np.float32)


class Reading(NamedTuple):
    """What an encoder makes of texts. Its rows are zero for the last ``unread`` tokens."""

    probabilities: np.ndarray  # [tokens, tags]; all zero if no layer was tuned
    contexts: np.ndarray  # [tokens, size] int8 word vectors for the BiLSTM-CRF
    unread: int


class NeuralTagger(ABC):
    tag_set: TagSet

    @property
    def types(self) -> tuple[str, ...]:
        return self.tag_set.types

    @abstractmethod
    def probabilities(self, texts: IndexedTexts) -> np.ndarray:
        """Each token's distribution over tags, [tokens, tags]."""

    def predict(self, texts: Sequence[str]) -> list[list[Entity]]:
        found = []
        for part in text_parts(texts):
            indexed = IndexedTexts.of(part)
            found += find_entities(indexed.texts, self.probabilities(indexed), self.tag_set)
        return found


def text_parts(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    """Runs of texts of bounded size, which keep memory flat."""
    start = size = 0
    for stop, text in enumerate(texts, 1):
        size += len(text)
        if size >= _CHARACTERS_AT_ONCE or stop == len(texts):
            yield texts[start:stop]
            start, size = stop, 0
