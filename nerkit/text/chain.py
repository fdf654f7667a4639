"""Exact inference on a linear chain of tags, for a padded batch of sequences.

``scores`` are [steps, batch, tags] and ``transitions`` [previous, next], both logarithms, with
-inf for what is forbidden. Every sequence starts as if after tag 0, and has at least one step.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple

import numpy as np

_FLOOR = -300.0  # keeps some legal path above zero however strongly the scores oppose it


class Posterior(NamedTuple):
    log_partition: np.ndarray  # [batch]
    marginals: np.ndarray  # [steps, batch, tags], zero on padding
    transition_counts: np.ndarray  # [previous, next], expected over the whole batch


def forward_backward(scores: np.ndarray, lengths: np.ndarray, transitions: np.ndarray) -> Posterior:
    steps, batch, size = scores.shape
    live = np.arange(steps)[:, None] < lengths
    peaks = scores.max(axis=2, keepdims=True).astype(np.float64)
    emit = np.exp(np.maximum(scores - peaks, _FLOOR))
    move = np.exp(transitions.astype(np.float64))

    forward = np.zeros((steps + 1, batch, size))
    forward[0, :, 0] = 1
    scales = np.empty((steps, batch, 1))
    ones = np.ones((size, 1))
    for step in range(steps):
        mass = forward[step] @ move * emit[step]
        scales[step] = mass @ ones
        np.divide(mass, scales[step], out=forward[step + 1])

    emit /= scales
    backward = np.zeros((steps, batch, size))
    backward[lengths - 1, np.arange(batch)] = 1
    for step in range(steps - 1, 0, -1):
        backward[step - 1] += emit[step] * backward[step] @ move.T

    return Posterior(
        ((np.log(scales) + peaks)[:, :, 0] * live).sum(axis=0),
        forward[1:] * backward,
        forward[:-1].reshape(-1, size).T @ (emit * backward).reshape(-1, size) * move,
    )


def viterbi(scores: np.ndarray, lengths: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """The best path of each sequence, [steps, batch]; arbitrary on padding."""
    steps, batch, _ = scores.shape
    best = np.empty(scores.shape)
    best[0] = transitions[0] + scores[0]
    for step in range(1, steps):
        best[step] = (best[step - 1][:, :, None] + transitions).max(axis=1) + scores[step]

    path = np.zeros((steps + 1, batch), np.int64)
    for step in range(steps - 1, -1, -1):
        onward = np.where((step + 1 < lengths)[:, None], transitions.T[path[step + 1]], 0)
        path[step] = (best[step] + onward).argmax(axis=1)
    return path[:-1]


class Batch(NamedTuple):
    """Ranges of a flat array, laid side by side. ``array[rows]`` is [steps, batch, ...]."""

    members: np.ndarray  # [batch]: which ranges these are
    rows: np.ndarray  # [steps, batch]; padding repeats the range's last row
    lengths: np.ndarray  # [batch]

    @property
    def live(self) -> np.ndarray:
        return np.arange(len(self.rows))[:, None] < self.lengths


def length_batches(starts: np.ndarray, lengths: np.ndarray, cells: int) -> Iterator[Batch]:
    """Group ranges of similar length, longest first, into batches of about ``cells`` rows."""
    order = np.argsort(-lengths, kind="stable")
    done = 0
    while done < len(order):
        longest = lengths[order[done]]
        members = order[done : done + max(1, cells // longest)]
        offsets = np.minimum(np.arange(longest)[:, None], lengths[members] - 1)
        yield Batch(members, starts[members] + offsets, lengths[members])
        done += len(members)
