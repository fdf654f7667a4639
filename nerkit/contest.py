"""The contest's ``Solution`` interface over the library."""

from __future__ import annotations

import dataclasses
import logging
import os
import time
from pathlib import Path
from typing import Any, Iterable, Mapping

from nerkit.documents import documents_from_pairs
from nerkit.errors import NerkitError
from nerkit.model import Model
from nerkit.settings import Settings
from nerkit.training import train

# The local grader announces a time limit other than the profile's in this variable.
MINUTES_VARIABLE = "NERKIT_MINUTES"
_TEST_TEXTS = 100  # that time is kept for


class ContestSolution:
    def __init__(self, folder: Path, started: float) -> None:
        """``folder`` holds ``solution.py``; ``started`` is the monotonic time of its import."""
        logging.basicConfig(format="%(relativeCreated)8d ms %(message)s")
        logging.getLogger("nerkit").setLevel(logging.INFO)
        self._settings = Settings.of_folder(folder).changed(download=False)
        self._started = started
        self._model: Model | None = None

    def train(self, train_corpus: Iterable[tuple[str, Mapping[str, Iterable[Any]]]]) -> None:
        documents = documents_from_pairs(train_corpus, "training corpus")
        limits = (
            self._settings.profile.minutes,
            self._settings.minutes,
            os.environ.get(MINUTES_VARIABLE),
        )
        minutes = min(float(limit) for limit in limits if limit)
        # A second training, or one past the limit, is no grader's: its clock starts now.
        timed = time.monotonic() - self._started < 60 * minutes and self._model is None
        usual_length = sum(len(document.text) for document in documents) / max(len(documents), 1)
        reserve = round(_TEST_TEXTS * usual_length)
        self._model = train(
            documents,
            self._settings.changed(minutes=minutes),
            started=self._started if timed else None,
            reserve=reserve,
            in_zip=True,
        )

    def predict(self, news: list[str]) -> list[set[tuple[int, int, str]]]:
        if self._model is None:
            raise NerkitError("call train before predict")
        return [{entity[:3] for entity in found} for found in self._model.predict(news)]

    def nerkit_summary(self) -> dict[str, Any] | None:
        """What really ran, for the local grader's verdict."""
        return dataclasses.asdict(self._model.summary) if self._model else None
