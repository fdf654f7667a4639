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
_WINDOW, _MARGIN = 128, 10
CONTEXT_SCALE = 1 / 256  # small inputs, so that the wide projection learns at the others' pace
_BATCH_CELLS = 6144


class Network:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.hidden = weights["lstm_bias"].shape[1] // 4
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so with halved weights one tanh serves all four gates.
        halves = np.repeat(np.array([0.5, 1, 0.5, 0.5], np.float32), self.hidden)
        kernel = weights["lstm_kernel"] * halves  # [direction, word + token + hidden, gates]
        recurrent_size = (
            weights["token_features"].shape[1] + weights["context_kernel"].shape[1] + self.hidden
        )
        self._word_kernel = np.ascontiguousarray(kernel[:, :-recurrent_size])
        self._step_kernel = np.ascontiguousarray(kernel[:, -recurrent_size:])
        self._bias = (weights["lstm_bias"] * halves)[:, None]
        size = len(weights["transitions"])
        self._transitions = np.where(legal_transitions(size), weights["transitions"], -np.inf)
        self._blas = ThreadpoolController()

    def probabilities(self, inputs: Inputs, offsets: np.ndarray) -> np.ndarray:
        """The CRF's marginals for every token, [tokens, tags]."""
        ones = np.ones(len(inputs.word_ids), np.int64)
        windows = reading_windows(offsets, ones, limit=_WINDOW, margin=_MARGIN)
        result = np.empty((len(ones), len(self._transitions)), np.float32)

        def run(batch: Batch) -> None:
            scores = self.scores(inputs, batch)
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

    def scores(self, inputs: Inputs, batch: Batch) -> np.ndarray:
        """What the CRF is given, [steps, batch, tags]."""
        steps, width = batch.rows.shape
        words, where = np.unique(inputs.word_ids[batch.rows].ravel(), return_inverse=True)
        word_gates = self._words(inputs, words) @ self._word_kernel + self._bias
        tokens = self.weights["token_features"][inputs.token_features[batch.rows]].sum(axis=2)
        if inputs.contexts.size:
            contexts = inputs.contexts[batch.rows.ravel()] * np.float32(CONTEXT_SCALE)
            contexts = (contexts @ self.weights["context_kernel"]).reshape(steps, width, -1)
            tokens = np.concatenate([tokens, contexts], axis=2)

        # Both directions advance together: the second reads each window from its own end.
        column = np.arange(width)
        mirror = np.maximum(batch.lengths - 1 - np.arange(steps)[:, None], 0)
        where = where.reshape(steps, width)
        gate_rows = np.stack([where, where[mirror, column] + len(words)], axis=1)
        states = self._recur(
            word_gates.reshape(2 * len(words), -1),
            gate_rows,
            np.stack([tokens, tokens[mirror, column]], axis=1),
        )
        halves = states @ self.weights["output_kernel"].reshape(2, self.hidden, -1)
        return halves[:, 0] + halves[:, 1][mirror, column] + self.weights["output_bias"]

    def _words(self, inputs: Inputs, words: np.ndarray) -> np.ndarray:
        letters = self.weights["characters"][inputs.spellings[words]]
        kernel = self.weights["spelling_kernel"]  # [width, letter size, filters]
        flat_kernel = kernel.reshape(-1, kernel.shape[2])
        spelling = np.full((len(words), kernel.shape[2]), -np.inf, np.float32)
        for start in range(letters.shape[1] - len(kernel) + 1):
            gram = letters[:, start : start + len(kernel)].reshape(len(words), -1)
            np.maximum(spelling, gram @ flat_kernel, out=spelling)
        features = self.weights["word_features"][inputs.word_features[words].T].sum(axis=0)
        spelling = np.tanh(spelling + self.weights["spelling_bias"])
        return np.concatenate([inputs.vectors[words], spelling, features], axis=1)

    def _recur(self, word_gates: np.ndarray, rows: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        steps, _, width, size = tokens.shape
        hidden = self.hidden
        feed = np.zeros((steps + 1, 2, width, size + hidden), np.float32)
        feed[:-1, :, :, :size] = tokens
        cell = np.zeros((2, width, hidden), np.float32)
        for step in range(steps):
            gates = feed[step] @ self._step_kernel
            gates += word_gates[rows[step]]
            np.tanh(gates, out=gates)
            candidate = gates[..., hidden : 2 * hidden].copy()
            gates += 1
            gates *= 0.5
            cell *= gates[..., 2 * hidden : 3 * hidden]
            candidate *= gates[..., :hidden]
            cell += candidate
            np.multiply(np.tanh(cell), gates[..., 3 * hidden :], out=feed[step + 1, :, :, size:])
        return feed[1:, :, :, size:]
