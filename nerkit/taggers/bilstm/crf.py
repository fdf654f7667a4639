"""A linear-chain CRF layer that learns from soft labels and forbids illegal BIO."""

from __future__ import annotations

from typing import Any

import numpy as np

from nerkit.taggers.bilstm.framework import keras, tf
from nerkit.taggers.neural import completed
from nerkit.text.bio import legal_transitions
from nerkit.text.chain import forward_backward


class Crf(keras.layers.Layer):
    """Gives the expected negative log-likelihood of the targets, summed over a batch.

    Its gradient is the model's marginals less the targets', so one forward-backward pass in NumPy
    replaces differentiating through a loop.
    """

    def __init__(self, size: int) -> None:
        super().__init__()
        self.transitions = self.add_weight(
            name="transitions", shape=(size, size), initializer="zeros"
        )

    def call(self, scores: Any, targets: Any, lengths: Any) -> Any:
        """``scores`` and ``targets`` are [steps, batch, tags]; ``lengths`` is [batch]."""

        @tf.custom_gradient
        def loss(scores: Any, transitions: Any) -> Any:
            value, by_scores, by_transitions = tf.numpy_function(
                loss_and_gradients, [scores, transitions, targets, lengths], [tf.float32] * 3
            )
            by_scores.set_shape(scores.shape)
            by_transitions.set_shape(transitions.shape)
            return tf.reshape(value, []), lambda scale: (scale * by_scores, scale * by_transitions)

        return loss(scores, tf.convert_to_tensor(self.transitions))


def loss_and_gradients(
    scores: np.ndarray, transitions: np.ndarray, targets: np.ndarray, lengths: np.ndarray
) -> list[np.ndarray]:
    allowed = np.where(legal_transitions(len(transitions)), transitions, -np.inf)
    model = forward_backward(scores, lengths, allowed)
    live = (np.arange(len(scores))[:, None] < lengths)[:, :, None]
    targets = completed(targets, model.marginals) * live
    # A window may begin within an entity that was too long to keep whole.
    targets[0, :, 1::2] += targets[0, :, 2::2]
    targets[0, :, 2::2] = 0
    counts = _transition_counts(targets)
    value = model.log_partition.sum() - (targets * scores).sum() - (counts * transitions).sum()
    results = (value, model.marginals - targets, model.transition_counts - counts)
    return [np.asarray(result, np.float32) for result in results]


def _transition_counts(targets: np.ndarray) -> np.ndarray:
    """Expected tag pairs, from each token's own distribution.

    An I tag draws on the B and I of its type before it. What is left of the token before is
    taken as independent of the O or B that follows, which is exact for hard labels.
    """
    size = targets.shape[2]
    start = np.zeros_like(targets[:1])
    start[:, :, 0] = 1
    before = np.concatenate([start, targets[:-1]]).reshape(-1, size)
    after = targets.reshape(-1, size).copy()

    share = np.minimum(after[:, 2::2] / (before[:, 1::2] + before[:, 2::2] + 1e-12), 1)
    continued = before[:, 1:] * np.repeat(share, 2, axis=1)
    before[:, 1:] -= continued
    after[:, 2::2] = 0
    counts = before.T @ (after / np.maximum(after.sum(axis=1, keepdims=True), 1e-12))
    tags = np.arange(1, size)
    counts[tags, tags + tags % 2] += continued.sum(axis=0)
    return counts
