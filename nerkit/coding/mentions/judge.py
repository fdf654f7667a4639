"""A small network that turns the evidence for a candidate into its chance of being right."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

_HIDDEN, _BATCH = 48, 256
_EPOCHS, _FEWEST_STEPS = 10, 1500


@dataclass
class Judge:
    layers: list[np.ndarray]  # each [inputs + 1, outputs], with the bias last

    @classmethod
    def fit(cls, evidence: np.ndarray, right: np.ndarray, *, seed: int) -> Judge:
        """``evidence`` is [candidates, features], and ``right`` says which candidates were."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        if right.all() or not right.any():
            bias = np.log((right.sum() + 0.5) / ((~right).sum() + 0.5))
            return cls([np.append(np.zeros(evidence.shape[1]), bias)[:, None]])
        centre, spread = evidence.mean(axis=0), evidence.std(axis=0) + 0.01
        batch = min(_BATCH, len(right))
        epochs = max(_EPOCHS, _FEWEST_STEPS * batch // len(right))
        network = MLPClassifier(
            [_HIDDEN],
            alpha=0.03,
            batch_size=batch,
            learning_rate_init=0.002,
            max_iter=epochs,
            n_iter_no_change=epochs,
            random_state=seed,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            network.fit(((evidence - centre) / spread).astype(np.float32), right)
        layers = [np.vstack(pair) for pair in zip(network.coefs_, network.intercepts_)]
        layers[0][:-1] /= spread[:, None]
        layers[0][-1] -= centre @ layers[0][:-1]
        return cls(layers)

    def chances(self, evidence: np.ndarray) -> np.ndarray:
        for layer in self.layers[:-1]:
            evidence = np.maximum(evidence @ layer[:-1] + layer[-1], 0)
        return expit(evidence @ self.layers[-1][:-1, 0] + self.layers[-1][-1, 0])

    def as_lists(self) -> list:
        return [layer.tolist() for layer in self.layers]

    @classmethod
    def from_lists(cls, layers: list) -> Judge:
        return cls([np.array(layer, np.float32) for layer in layers])
