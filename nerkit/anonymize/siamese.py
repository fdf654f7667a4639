"""A trainable distance: one character BiLSTM reads both names, under a contrastive loss."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Mapping, Sequence

import numpy as np

from nerkit.clock import Deadline, progress
from nerkit.taggers.bilstm.framework import keras, tf

_SLOTS, _LENGTH, _HIDDEN = 2048, 32, 48
_BATCH_PAIRS, _MOST_EPOCHS, _FEWEST_STEPS = 64, 12, 150
_MARGIN = 0.8


class Siamese:
    """Calling it gives the cosine distances between names."""

    def __init__(self, seed: int = 0) -> None:
        def start(number: int) -> Any:
            return keras.initializers.GlorotUniform(seed + number)

        def lstm(number: int, backwards: bool) -> Any:
            return keras.layers.LSTM(
                _HIDDEN,
                return_sequences=True,
                go_backwards=backwards,
                kernel_initializer=start(number),
                recurrent_initializer=start(number + 1),
            )

        letters = keras.initializers.RandomNormal(stddev=0.5, seed=seed)
        self._network = keras.Sequential(
            [
                keras.Input((_LENGTH,), dtype="int32"),
                keras.layers.Embedding(_SLOTS, 24, embeddings_initializer=letters),
                keras.layers.Bidirectional(lstm(1, False), backward_layer=lstm(3, True)),
                keras.layers.GlobalMaxPooling1D(),
                keras.layers.Dense(64, kernel_initializer=start(5)),
            ]
        )
        signature = [tf.TensorSpec([None, _LENGTH], tf.int32)]
        self._encode = tf.function(self._vectors, input_signature=signature)
        self._random = np.random.default_rng(seed)

    def _vectors(self, letters: Any) -> Any:
        return tf.math.l2_normalize(self._network(letters), axis=1)

    def __call__(self, places: Mapping[str, Sequence[int]]) -> np.ndarray:
        vectors = self._encode(_letters(list(places))).numpy()
        return 1 - vectors @ vectors.T

    def fit(
        self, same: Sequence[tuple[str, str]], other: Sequence[tuple[str, str]], deadline: Deadline
    ) -> None:
        """Learn from pairs of one person's names and pairs of two people's, in equal numbers."""
        optimizer = keras.optimizers.Adam()

        @tf.function
        def step(letters: Any) -> None:
            with tf.GradientTape() as tape:
                vectors = self._vectors(letters)
                near, far = tf.split(1 - tf.reduce_sum(vectors[::2] * vectors[1::2], axis=1), 2)
                loss = tf.reduce_mean(near**2 + tf.nn.relu(_MARGIN - far) ** 2)
            weights = self._network.trainable_weights
            optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))

        steps = max(_MOST_EPOCHS * 2 * len(same) // _BATCH_PAIRS, _FEWEST_STEPS)
        for done in progress(steps, deadline):
            optimizer.learning_rate = 0.005 * (1 - done)
            names = [
                name
                for pairs in (same, other)
                for index in self._random.integers(len(pairs), size=_BATCH_PAIRS // 2).tolist()
                for name in pairs[index]
            ]
            step(_letters(names))

    def save(self, folder: Path) -> None:
        np.savez(folder / "siamese.npz", *self._network.get_weights())

    @classmethod
    def load(cls, folder: Path) -> Siamese:
        model = cls()
        with np.load(folder / "siamese.npz") as arrays:
            model._network.set_weights([arrays[f"arr_{n}"] for n in range(len(arrays.files))])
        return model


def _letters(names: Sequence[str]) -> np.ndarray:
    """A long name keeps its end, where the surname is."""
    texts = np.array([" ".join(name.lower().split())[-_LENGTH:] for name in names], f"U{_LENGTH}")
    return (texts.view(np.uint32) % _SLOTS).astype(np.int32).reshape(-1, _LENGTH)
