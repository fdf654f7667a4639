"""The frozen layers' output for the training windows, computed once while memory allows."""

from __future__ import annotations

import numpy as np

from nerkit.encoder.framework import torch
from nerkit.taggers.transformer.network import Lower
from nerkit.taggers.transformer.packs import SplitTexts

_CACHE_BYTES = 2 << 30


class WindowStates:
    def __init__(
        self, lower: Lower, split: SplitTexts, starts: np.ndarray, stops: np.ndarray, keep: bool
    ) -> None:
        """``keep``: whether any window will be asked for again."""
        self._lower, self._split, self._starts, self._stops = lower, split, starts, stops
        self._cache: dict[int, torch.Tensor] = {}
        self._room = _CACHE_BYTES // (2 * lower.checkpoint.width) if keep else 0

    def of(self, group: np.ndarray) -> torch.Tensor:
        """[subwords, width] for these windows, end to end."""
        found = {window: self._cache[window] for window in group.tolist() if window in self._cache}
        new = [window for window in group.tolist() if window not in found]
        if new:
            pack = self._split.pack(self._starts[new], self._stops[new])
            fresh = dict(zip(new, self._lower.states(pack).half().split(pack.lengths)))
            found.update(fresh)
            self._room -= len(pack.ids)
            if self._room >= 0:
                self._cache.update(fresh)
        return torch.cat([found[window] for window in group.tolist()]).float()
