"""Prediction in the zip, where an encoder that dies or runs late must not cost the whole score."""

from __future__ import annotations

from pathlib import Path
from typing import Callable

import numpy as np

from nerkit.clock import Deadline
from nerkit.errors import EncoderError
from nerkit.taggers.neural import Reading
from nerkit.taggers.transformer.remote import RemoteEncoder
from nerkit.text.indexed import IndexedTexts


class GuardedEncoder:
    """Leaves unread what it cannot read by ``deadline``, and reports that.

    Once ``limit`` itself has passed nobody is timing the run, so there is no deadline.
    """

    def __init__(
        self,
        encoder: RemoteEncoder,
        tags: int,
        deadline: Deadline,
        limit: Deadline,
        report: Callable[[str], None],
    ) -> None:
        self._encoder, self._tags, self._report = encoder, tags, report
        self._deadline, self._limit = deadline, limit

    def read(self, texts: IndexedTexts) -> Reading:
        try:
            reading = self._encoder.read(texts, self._deadline if self._limit.left > 0 else None)
        except EncoderError as error:
            self._report(f"in prediction, {error}")
            nothing = np.zeros((len(texts), self._tags), np.float32)
            return Reading(nothing, np.zeros((len(texts), 0), np.int8), len(texts))
        if reading.unread:
            self._report(f"the encoder had no time to read {reading.unread} of {len(texts)} tokens")
        return reading

    def save(self, folder: Path) -> None:
        self._encoder.save(folder)
