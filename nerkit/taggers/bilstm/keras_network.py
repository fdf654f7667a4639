"""The network as Keras trains it. ``inference.py`` runs the same weights."""

from __future__ import annotations

from typing import Any

import numpy as np

from nerkit.taggers.bilstm.crf import Crf
from nerkit.taggers.bilstm.features import CHARACTER_SLOTS, Inputs
from nerkit.taggers.bilstm.framework import keras, tf
from nerkit.taggers.bilstm.inference import CONTEXT_SCALE, Weights

_LETTER_SIZE, _GRAM, _FILTERS = 24, 3, 48
_WORD_SIZE, _TOKEN_SIZE, _CONTEXT_SIZE = 48, 24, 128


def initial_weights(
    inputs: Inputs, *, features: int, hidden: int, tags: int, random: np.random.Generator
) -> Weights:
    def normal(scale: float, *shape: int) -> np.ndarray:
        return random.normal(0, scale, shape).astype(np.float32)

    context_size = min(inputs.contexts.shape[1], _CONTEXT_SIZE)
    fan_in = inputs.vectors.shape[1] + _FILTERS + _WORD_SIZE + _TOKEN_SIZE + context_size + hidden
    return {
        "characters": normal(0.2, CHARACTER_SLOTS, _LETTER_SIZE),
        "spelling_kernel": normal(0.1, _GRAM, _LETTER_SIZE, _FILTERS),
        "spelling_bias": normal(0, _FILTERS),
        "word_features": normal(0.02, features, _WORD_SIZE),
        "token_features": normal(0.02, features, _TOKEN_SIZE),
        "context_kernel": normal(0.1, inputs.contexts.shape[1], context_size),
        "lstm_kernel": normal(fan_in**-0.5, 2, fan_in, 4 * hidden),
        # Gates are input, candidate, forget, output; the forget gate starts open.
        "lstm_bias": np.tile(np.repeat(np.array([0, 0, 1, 0], np.float32), hidden), (2, 1)),
        "output_kernel": normal(0.05, 2 * hidden, tags),
        "output_bias": np.array([2] + [0] * (tags - 1), np.float32),
        "transitions": normal(0, tags, tags),
    }


class BiLstm(keras.layers.Layer):
    """Keras's LSTM equations through TensorFlow's fused kernel, which is faster on a CPU."""

    def __init__(self, kernel_shape: tuple[int, ...]) -> None:
        super().__init__()
        self.hidden = kernel_shape[2] // 4
        self.kernel = self.add_weight(name="kernel", shape=kernel_shape, initializer="zeros")
        self.bias = self.add_weight(name="bias", shape=(2, 4 * self.hidden), initializer="zeros")

    def call(self, steps: Any, lengths: Any) -> Any:
        def mirror(values: Any) -> Any:
            return tf.reverse_sequence(values, lengths, seq_axis=0, batch_axis=1)

        shape = tf.shape(steps, tf.int64)
        start, no_peephole = tf.zeros([shape[1], self.hidden]), tf.zeros([self.hidden])
        forward, backward = (
            tf.raw_ops.BlockLSTM(  # not BlockLSTMV2, whose registered gradient is wrong
                seq_len_max=shape[0],
                x=values,
                cs_prev=start,
                h_prev=start,
                w=kernel,
                b=bias,
                wci=no_peephole,
                wcf=no_peephole,
                wco=no_peephole,
                forget_bias=0.0,
                cell_clip=-1.0,
            ).h
            for values, kernel, bias in zip(
                (steps, mirror(steps)), tf.unstack(self.kernel), tf.unstack(self.bias)
            )
        )
        return tf.concat([forward, mirror(backward)], axis=2)


class BilstmCrf(keras.Model):
    def __init__(self, weights: Weights, dropout: float, seed: int) -> None:
        super().__init__()
        layers = keras.layers
        self.characters = layers.Embedding(*weights["characters"].shape)
        self.spelling = layers.Conv1D(_FILTERS, _GRAM)
        self.word_features = layers.Embedding(*weights["word_features"].shape)
        self.token_features = layers.Embedding(*weights["token_features"].shape)
        self.context_kernel = self.add_weight(
            name="context_kernel", shape=weights["context_kernel"].shape, initializer="zeros"
        )
        self.lstm = BiLstm(weights["lstm_kernel"].shape)
        self.emit = layers.Dense(len(weights["transitions"]))
        self.crf = Crf(len(weights["transitions"]))
        self.input_dropout = layers.Dropout(dropout, seed=seed + 1)
        self.output_dropout = layers.Dropout(dropout, seed=seed + 2)
        for table in (self.characters, self.word_features, self.token_features):
            table.build((None,))
        self.spelling.build((None, None, _LETTER_SIZE))
        self.emit.build((None, None, 2 * self.lstm.hidden))
        self.built = True
        self.restore(weights)

    def named_weights(self) -> dict[str, Any]:
        return {
            "characters": self.characters.embeddings,
            "spelling_kernel": self.spelling.kernel,
            "spelling_bias": self.spelling.bias,
            "word_features": self.word_features.embeddings,
            "token_features": self.token_features.embeddings,
            "context_kernel": self.context_kernel,
            "lstm_kernel": self.lstm.kernel,
            "lstm_bias": self.lstm.bias,
            "output_kernel": self.emit.kernel,
            "output_bias": self.emit.bias,
            "transitions": self.crf.transitions,
        }

    def snapshot(self) -> Weights:
        return {name: np.array(value.numpy()) for name, value in self.named_weights().items()}

    def restore(self, weights: Weights) -> None:
        for name, variable in self.named_weights().items():
            variable.assign(weights[name])

    def call(self, batch: Any, training: bool = False) -> Any:
        """Scores, [steps, batch, tags], for a batch's ``Inputs`` and its lengths."""
        vectors, spellings, word_features, word_ids, token_features, contexts, lengths = batch
        spelling = tf.tanh(tf.reduce_max(self.spelling(self.characters(spellings)), axis=1))
        features = tf.reduce_sum(self.word_features(word_features), axis=1)
        words = tf.gather(tf.concat([vectors, spelling, features], axis=1), word_ids)
        tokens = tf.reduce_sum(self.token_features(token_features), axis=2)
        contexts = tf.matmul(tf.cast(contexts, tf.float32), self.context_kernel * CONTEXT_SCALE)
        steps = self.input_dropout(tf.concat([words, tokens, contexts], axis=2), training=training)
        return self.emit(self.output_dropout(self.lstm(steps, lengths), training=training))
