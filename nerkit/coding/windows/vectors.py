"""The word vectors of the training documents: kept as bytes, or read again by tuned layers."""

from __future__ import annotations

import logging
import time

import numpy as np

from nerkit.clock import Deadline
from nerkit.encoder.cores import Cores
from nerkit.encoder.framework import torch
from nerkit.taggers.transformer.network import Upper
from nerkit.taggers.transformer.packs import PACK_SIZE, SplitTexts, groups
from nerkit.taggers.transformer.stack import BYTE_SCALE, Stack
from nerkit.taggers.transformer.states import WindowStates
from nerkit.text.windows import Windows

logger = logging.getLogger(__name__)

_MOST_BYTES = 4 << 30
_SAMPLE_WINDOWS = 12
_UNQUANTISED_COST = 2.5  # of tuned layers, beside the same layers frozen


class DocumentVectors:
    def __init__(self, stack: Stack, split: SplitTexts, windows: Windows) -> None:
        self._stack, self._split, self._windows = stack, split, windows
        self._offsets = split.texts.offsets
        self._first_windows = windows.core_starts.searchsorted(self._offsets)
        self._lengths = split.edges[windows.stops] - split.edges[windows.starts]
        self._states = WindowStates(stack.lower, split, windows.starts, windows.stops, keep=True)
        self._bytes = np.zeros(
            (min(len(split.texts), _MOST_BYTES // stack.width), stack.width), "i1"
        )
        self._seconds_a_token = 0.0

    @torch.no_grad()
    def read(self, deadline: Deadline) -> list[int]:
        """Read in order while time and memory last. Return the documents read that have words."""
        stack, every = self._stack, np.arange(len(self._lengths))
        assert stack.upper
        sample = every[:: len(every) // _SAMPLE_WINDOWS + 1]
        self._through(sample, stack.upper)  # the first vectors set the scale of all
        done, seconds = 0, 0.0
        for group in Cores().paced(groups(every, self._lengths, PACK_SIZE)):
            if deadline.left <= 0 or self._windows.core_stops[group[-1]] > len(self._bytes):
                break
            pack, core = self._split.overlapping(self._windows, group)
            states, started = self._states.of(group), time.monotonic()
            self._bytes[pack.tokens[core]] = stack.contexts(stack.upper.vectors(states, pack))[core]
            seconds += time.monotonic() - started
            done = self._windows.core_stops[group[-1]]
        self._seconds_a_token = _UNQUANTISED_COST * seconds / max(done, 1)
        read = self._offsets[1:] <= done
        if not read.all():
            logger.warning(
                "time and memory let the encoder read %d of the %d documents", read.sum(), len(read)
            )
        return np.flatnonzero(read & (np.diff(self._offsets) > 0)).tolist()

    def upper_seconds(self, documents: int) -> float:
        """About how long ``afresh`` takes for the first so many documents."""
        return self._seconds_a_token * self._offsets[documents]

    def of(self, document: int) -> torch.Tensor:
        """[words, width], as they were read."""
        stored = self._bytes[self._offsets[document] : self._offsets[document + 1]]
        return torch.from_numpy(stored).to(self._stack.device).float().div_(BYTE_SCALE)

    def afresh(self, document: int, upper: Upper) -> torch.Tensor:
        """[words, width], through these layers."""
        parts = groups(self._windows_of(document), self._lengths, PACK_SIZE)
        return torch.cat([self._through(group, upper)[1] for group in parts])

    def heaviest(
        self, document: int, weights: np.ndarray, count: int, upper: Upper
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The rows, and their vectors through these layers, of the windows that weigh the most."""
        own, first = self._windows_of(document), self._offsets[document]
        totals = np.add.reduceat(weights, self._windows.core_starts[own] - first)
        tokens, vectors = self._through(own[np.argsort(-totals, kind="stable")[:count]], upper)
        return torch.from_numpy(tokens - first).to(vectors.device), vectors

    def _windows_of(self, document: int) -> np.ndarray:
        return np.arange(*self._first_windows[document : document + 2])

    def _through(self, group: np.ndarray, upper: Upper) -> tuple[np.ndarray, torch.Tensor]:
        pack, core = self._split.overlapping(self._windows, group)
        vectors = upper.vectors(self._states.of(group), pack)
        return pack.tokens[core], self._stack.standardised(vectors[torch.from_numpy(core)])
