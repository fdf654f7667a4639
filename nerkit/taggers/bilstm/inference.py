"""The trained network's forward pass in NumPy, which spares prediction TensorFlow's start-up."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from typing import Dict

import numpy as np
from threadpoolctl import ThreadpoolController

from nerkit.machine import thread_count
from nerkit.taggers.bilstm.features import Inputs
from nerkit.text.bio import legal_transitions
from nerkit.text.chain import Batch, forward_backward, length_batches
from nerkit.text.windows import reading_windows

Weights = Dict[str, np.ndarray]
_WINDOW, _MARGIN = 64, 6
CONTEXT_SCALE = 1 / 256  # small inputs, so that the wide projection learns at the others' pace
_BATCH_CELLS = 4096


class Network:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.hidden = weights["lstm_bias"].shape[1] // 4
        # tanh(x) = 2 / (1 + exp(-2x)) - 1, so with scaled weights one exp serves all four gates.
        factors = np.repeat(np.array([-1, -2, -1, -1], np.float32), self.hidden)
        kernel = weights["lstm_kernel"] * factors  # [direction, word + token + hidden, gates]
        recurrent_size = (
            weights["token_features"].shape[1] + weights["context_kernel"].shape[1] + self.hidden
        )
        self._word_kernel = np.ascontiguousarray(kernel[:, :-recurrent_size])
        self._step_kernel = np.ascontiguousarray(kernel[:, -recurrent_size:])
        self._bias = (weights["lstm_bias"] * factors)[:, None]
        size = len(weights["transitions"])
        self._transitions = np.where(legal_transitions(size), weights["transitions"], -np.inf)
        self._blas = ThreadpoolController()

    def probabilities(self, inputs: Inputs, offsets: np.ndarray) -> np.ndarray:
        """The CRF's marginals for every token, [tokens, tags]."""
        ones = np.ones(len(inputs.word_ids), np.int64)
        windows = reading_windows(offsets, ones, limit=_WINDOW, margin=_MARGIN)
        result = np.empty((len(ones), len(self._transitions)), np.float32)

        word_gates = self.word_gates(inputs)

        def run(batch: Batch) -> None:
            scores = self.scores(inputs, word_gates, batch)
            marginals = forward_backward(scores, batch.lengths, self._transitions).marginals
            core = batch.live & (batch.rows >= windows.core_starts[batch.members])
            core &= batch.rows < windows.core_stops[batch.members]
            result[batch.rows[core]] = marginals[core]

        batches = length_batches(windows.starts, windows.stops - windows.starts, _BATCH_CELLS)
        # Whole batches keep the cores busier than BLAS can with such small products.
        with self._blas.limit(limits=1, user_api="blas"), ThreadPoolExecutor(
            thread_count()
        ) as pool:
            list(pool.map(run, batches))
        return result

    def scores(self, inputs: Inputs, word_gates: np.ndarray, batch: Batch) -> np.ndarray:
        """What the CRF is given, [steps, batch, tags]."""
        steps, width = batch.rows.shape
        features = inputs.token_features[batch.rows].transpose(2, 0, 1)
        tokens = self.weights["token_features"].take(features, axis=0).sum(axis=0)
        if inputs.contexts.size:
            contexts = inputs.contexts[batch.rows.ravel()] * np.float32(CONTEXT_SCALE)
            contexts = (contexts @ self.weights["context_kernel"]).reshape(steps, width, -1)
            tokens = np.concatenate([tokens, contexts], axis=2)

        # Both directions advance together: the second reads each window from its own end.
        column = np.arange(width)
        mirror = np.maximum(batch.lengths - 1 - np.arange(steps)[:, None], 0)
        where = inputs.word_ids[batch.rows]
        gate_rows = np.stack([where, where[mirror, column] + len(inputs.vectors)], axis=1)
        states = self._recur(
            word_gates,
            gate_rows,
            np.stack([tokens, tokens[mirror, column]], axis=1),
        )
        halves = states @ self.weights["output_kernel"].reshape(2, self.hidden, -1)
        return halves[:, 0] + halves[:, 1][mirror, column] + self.weights["output_bias"]

    def word_gates(self, inputs: Inputs) -> np.ndarray:
        """What each word adds to the gates, wherever it stands: [direction * words, gates]."""
        kernel = self.weights["spelling_kernel"]  # [width, letter size, filters]
        flat_kernel = kernel.reshape(-1, kernel.shape[2])
        spelling = np.full((len(inputs.vectors), kernel.shape[2]), -np.inf, np.float32)
        letters = self.weights["characters"].take(inputs.spellings, axis=0)
        for start in range(letters.shape[1] - len(kernel) + 1):
            gram = letters[:, start : start + len(kernel)].reshape(len(letters), -1)
            np.maximum(spelling, gram @ flat_kernel, out=spelling)
        spelling = np.tanh(spelling + self.weights["spelling_bias"])
        features = self.weights["word_features"].take(inputs.word_features.T, axis=0).sum(axis=0)
        gates = np.concatenate([inputs.vectors, spelling, features], axis=1) @ self._word_kernel
        gates += self._bias
        return gates.reshape(-1, gates.shape[2])

    def _recur(self, word_gates: np.ndarray, rows: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        steps, _, width, size = tokens.shape
        hidden = self.hidden
        gates = range(0, 4 * hidden, hidden)
        feed = np.zeros((steps + 1, 2, width, size + hidden), np.float32)
        feed[:-1, :, :, :size] = tokens
        cell = np.zeros((2, width, hidden), np.float32)
        with np.errstate(over="ignore"):  # an infinite divisor is a closed gate
            for step in range(steps):
                divisors = feed[step] @ self._step_kernel
                divisors += word_gates.take(rows[step], axis=0)
                np.exp(divisors, out=divisors)
                divisors += 1
                enter, candidate, keep, show = (divisors[..., at : at + hidden] for at in gates)
                cell /= keep
                cell += (2 / candidate - 1) / enter
                np.divide(2 / (1 + np.exp(-2 * cell)) - 1, show, out=feed[step + 1, :, :, size:])
        return feed[1:, :, :, size:]
