"""An encoder with a BiLSTM-CRF that reads its word vectors, and can also answer without them."""

from __future__ import annotations

from pathlib import Path
from typing import Protocol

import numpy as np

from nerkit.taggers import Tagger
from nerkit.taggers.bilstm.tagger import BilstmTagger
from nerkit.taggers.neural import NeuralTagger, Reading
from nerkit.text.bio import TagSet
from nerkit.text.indexed import IndexedTexts


class Encoder(Protocol):
    def read(self, texts: IndexedTexts) -> Reading: ...

    def save(self, folder: Path) -> None: ...


class EncoderAlone(NeuralTagger):
    """``stand_by`` answers for whatever the encoder leaves unread."""

    name = "transformer"

    def __init__(self, tag_set: TagSet, encoder: Encoder, stand_by: Tagger | None = None) -> None:
        self.tag_set, self._encoder, self._stand_by = tag_set, encoder, stand_by

    def probabilities(self, texts: IndexedTexts) -> np.ndarray:
        probabilities, _, unread = self._encoder.read(texts)
        if unread and self._stand_by:
            found = self._stand_by.predict([tokens.text for tokens in texts.texts])
            labelled = [
                self.tag_set.encode_soft(
                    t, {e.span: e.confidence for e in entities if e.type in self.tag_set.types}
                )
                for t, entities in zip(texts.texts, found)
            ]
            probabilities[-unread:] = np.concatenate(labelled)[-unread:]
        return probabilities

    def save(self, folder: Path) -> None:
        self._encoder.save(folder)

    @classmethod
    def load(cls, folder: Path) -> EncoderAlone:
        from nerkit.taggers.transformer.trained import TrainedEncoder

        encoder = TrainedEncoder.load(folder)
        return cls(encoder.tag_set, encoder)


class Ensemble(NeuralTagger):
    """Averages the BiLSTM-CRF's probabilities with those of the tuned layers, if there are any."""

    name = "bilstm-crf+transformer"

    def __init__(self, bilstm: BilstmTagger, encoder: Encoder) -> None:
        self.tag_set, self._bilstm, self._encoder = bilstm.tag_set, bilstm, encoder

    def probabilities(self, texts: IndexedTexts) -> np.ndarray:
        reading = self._encoder.read(texts)
        contexts = reading.contexts if reading.unread < len(texts) else None
        total = self._bilstm.probabilities(texts, contexts) + reading.probabilities
        return total / total.sum(axis=1, keepdims=True)

    def save(self, folder: Path) -> None:
        self._bilstm.save(folder)
        self._encoder.save(folder)

    @classmethod
    def load(cls, folder: Path) -> Ensemble:
        from nerkit.taggers.transformer.trained import TrainedEncoder

        return cls(BilstmTagger.load(folder), TrainedEncoder.load(folder))
