"""A trained BiLSTM-CRF."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np

from nerkit.taggers.bilstm.features import Featurizer
from nerkit.taggers.bilstm.inference import Network, Weights
from nerkit.taggers.bilstm.vectors import Vectors
from nerkit.taggers.neural import NeuralTagger
from nerkit.text.bio import TagSet
from nerkit.text.indexed import IndexedTexts


class BilstmTagger(NeuralTagger):
    name = "bilstm-crf"

    def __init__(self, tag_set: TagSet, featurizer: Featurizer, weights: Weights) -> None:
        self.tag_set = tag_set
        self.featurizer = featurizer
        self.network = Network(weights)

    def probabilities(self, texts: IndexedTexts, contexts: np.ndarray | None = None) -> np.ndarray:
        """``contexts`` are the encoder's vectors, for a network that was trained with them."""
        if not len(texts):
            return np.zeros((0, len(self.tag_set)), np.float32)
        if contexts is None:
            contexts = np.zeros((len(texts), len(self.network.weights["context_kernel"])), np.int8)
        inputs = self.featurizer.inputs(texts)._replace(contexts=contexts)
        return self.network.probabilities(inputs, texts.offsets)

    def save(self, folder: Path) -> None:
        saved = {"types": self.tag_set.types, **self.featurizer.as_dict()}
        (folder / "bilstm.json").write_bytes(json.dumps(saved, ensure_ascii=False).encode())
        np.savez(folder / "bilstm.npz", **self.network.weights)  # type: ignore[arg-type]
        self.featurizer.vectors.save(folder)

    @classmethod
    def load(cls, folder: Path) -> BilstmTagger:
        saved = json.loads((folder / "bilstm.json").read_bytes())
        with np.load(folder / "bilstm.npz") as arrays:
            weights = dict(arrays)
        featurizer = Featurizer.from_dict(saved, Vectors.load(folder))
        return cls(TagSet(tuple(saved["types"])), featurizer, weights)
