"""A network with one hidden layer. The one in scikit-learn takes no soft labels."""

from __future__ import annotations

from typing import Callable

import numpy as np

_HIDDEN = 48
_LEARNING_RATE = 0.005
_STEPS = 500


class Network:
    def __init__(self, inputs: int, outputs: int, random: np.random.Generator) -> None:
        self._weights = [
            random.normal(0, inputs**-0.5, (inputs, _HIDDEN)).astype(np.float32),
            np.zeros(_HIDDEN, np.float32),
            random.normal(0, _HIDDEN**-0.5, (_HIDDEN, outputs)).astype(np.float32),
            np.zeros(outputs, np.float32),
        ]

    def scores(self, inputs: np.ndarray) -> np.ndarray:
        first, first_bias, second, second_bias = self._weights
        return np.maximum(inputs @ first + first_bias, 0) @ second + second_bias

    def train(
        self,
        rows: np.ndarray,
        inputs_of: Callable[[np.ndarray], np.ndarray],
        errors_of: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> None:
        """One pass of RMSprop. ``errors_of(rows, scores)`` is the loss's gradient at the scores."""
        first, first_bias, second, second_bias = self._weights
        squares = [np.zeros_like(weights) for weights in self._weights]
        batches = np.array_split(rows, min(_STEPS, len(rows) // 16 + 1))
        for step, batch in enumerate(batches):
            inputs = inputs_of(batch)
            hidden = np.maximum(inputs @ first + first_bias, 0)
            errors = errors_of(batch, hidden @ second + second_bias)
            back = errors @ second.T * (hidden > 0)
            slopes = (inputs.T @ back, back.sum(axis=0), hidden.T @ errors, errors.sum(axis=0))
            rate = _LEARNING_RATE * (1 - step / len(batches))
            for weights, square, slope in zip(self._weights, squares, slopes):
                square += (slope * slope + 1e-8 - square) / min(step + 1, 100)
                weights -= rate * slope / np.sqrt(square + 1e-4)
