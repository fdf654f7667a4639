"""How each neural tagger spends its time, and what takes over when an encoder fails."""

from __future__ import annotations

import logging
import time
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Sequence

import numpy as np

from nerkit.clock import Budget, Deadline
from nerkit.documents import Document
from nerkit.encoder.sources import NOT_INSTALLED, encoders_to_try, locate
from nerkit.errors import EncoderError, UnavailableError
from nerkit.labelling import Labelling
from nerkit.model import Summary
from nerkit.settings import Settings
from nerkit.taggers import Tagger
from nerkit.taggers.dictionary import DictionaryTagger
from nerkit.taggers.ensemble import Encoder, EncoderAlone, Ensemble
from nerkit.taggers.guarded import GuardedEncoder
from nerkit.taggers.neural import TrainingSet
from nerkit.taggers.transformer.remote import RemoteEncoder

if TYPE_CHECKING:
    from nerkit.taggers.bilstm.fitting import BilstmFitter

logger = logging.getLogger(__name__)

_SECONDS_WORTH_AN_ENCODER = 60
_BILSTM_CHARACTERS_A_SECOND = 50_000  # in prediction, on a slow and busy core
# Shares of the time left that a step may take.
_LOADING, _READING, _VOICE, _BILSTM_BESIDE_TUNING = 0.5, 0.7, 0.15, 0.7


class Recipe:
    """``in_zip``: after a failure the next tagger answers, even if this one was named."""

    def __init__(
        self, documents: Sequence[Document], settings: Settings, budget: Budget, in_zip: bool
    ) -> None:
        self.summary = Summary(settings.tagger)
        self._documents, self._settings = documents, settings
        self._budget, self._in_zip = budget, in_zip
        self._deadline = budget.work.earlier(budget.reserve / _BILSTM_CHARACTERS_A_SECOND)
        self._fitter: BilstmFitter | None = None
        self._encoder: RemoteEncoder | None = None

    def run(self) -> Tagger:
        try:
            sources = self._sources()
            self._start(sources)  # it loads while the labels are merged
            self._labelling = Labelling(self._documents, self._settings)
            if not self._data.targets[:, 1:].any():
                raise UnavailableError("no entity is left to learn once the labels are merged")
            while self._encoder:
                try:
                    return self._with_encoder(self._encoder)
                except EncoderError as error:
                    self._do_without(error, more=bool(sources))
                self._start(sources)
            self._hear_voice(None)
            return self._bilstm().fit(self._data, self._deadline)
        except BaseException:
            if self._encoder:
                self._encoder.close()
            raise

    @property
    def _data(self) -> TrainingSet:
        return self._labelling.data

    def fall_back(self, reason: str) -> None:
        logger.warning("%s", reason)
        self.summary.fallbacks.append(reason)

    def _sources(self) -> list[str]:
        """The encoders to try, best first."""
        settings = self._settings
        if settings.tagger == "bilstm-crf":
            return []
        sources = encoders_to_try(settings, [document.text for document in self._documents])
        named = settings.encoder or settings.tagger == "transformer"
        if not named and self._budget.seconds < _SECONDS_WORTH_AN_ENCODER:
            reason = "under a minute is too little time for an encoder"
        elif not find_spec("torch"):
            reason = NOT_INSTALLED
        elif not sources:
            reason = f"no encoder found in {', '.join(map(str, settings.pretrained_places()))}"
        else:
            return sources
        if named and not self._in_zip:
            raise UnavailableError(reason)
        logger.info("using bilstm-crf, since %s", reason)
        self.summary.fallbacks.append(reason)
        return []

    def _start(self, sources: list[str]) -> None:
        """Begin to load the first of these encoders that can be had."""
        self._encoder = None
        while sources and not self._encoder:
            source, began = sources.pop(0), time.monotonic()
            try:
                path = locate(source, download=self._settings.download)
                self._encoder = RemoteEncoder(path.name if Path(source).exists() else source, path)
            except EncoderError as error:
                self._do_without(error, more=bool(sources))
            if not self._in_zip:  # a download is a wait of its own, not training time
                self._deadline = self._deadline.earlier(began - time.monotonic())

    def _do_without(self, error: EncoderError, more: bool) -> None:
        """``more``: whether another encoder is left to try."""
        named = self._settings.encoder or (self._settings.tagger == "transformer" and not more)
        if named and not self._in_zip:
            raise error
        self.summary.encoder = None
        self.fall_back(str(error))

    def _with_encoder(self, encoder: RemoteEncoder) -> Tagger:
        encoder.finish(self._deadline.share(_LOADING))
        self.summary.encoder = encoder.name
        logger.info("transformer: encoder %s", encoder.name)
        stacked = self._settings.tagger == "best"
        arguments = (self._data, self._settings, self._deadline, self._budget.reserve, stacked)
        encoder.start("prepare", *arguments)
        tunes, reserve = encoder.finish(self._deadline.share(_LOADING))
        deadline = self._deadline.earlier(reserve)
        if stacked:
            return self._ensemble(encoder, tunes, deadline)
        self._hear_voice(None, deadline)
        encoder.start("tune", self._data.lessons, deadline)
        encoder.finish(deadline)
        stand_by = DictionaryTagger.fit(self._documents) if self._in_zip else None
        return EncoderAlone(self._data.tag_set, self._guarded(encoder), stand_by)

    def _ensemble(self, encoder: RemoteEncoder, tunes: bool, deadline: Deadline) -> Tagger:
        reading = deadline.share(_READING)
        with encoder.yielding(1):
            encoder.start("encode", reading)
            fitter = self._bilstm()
        contexts = encoder.finish(reading)
        self._hear_voice(contexts, deadline)
        if not tunes:
            return Ensemble(
                fitter.fit(self._data, deadline, contexts=contexts), self._guarded(encoder)
            )

        started = time.monotonic()
        with encoder.yielding(2):
            encoder.start("tune", self._data.lessons, deadline)
            bilstm = fitter.fit(
                self._data, deadline.share(_BILSTM_BESIDE_TUNING), contexts=contexts
            )
        seconds = time.monotonic() - started
        try:
            encoder.finish(deadline)
        except EncoderError as error:
            if self._deadline.left > seconds / 2:
                raise  # there is time for a tagger that never leant on this encoder
            self._do_without(error, more=False)
            return bilstm
        return Ensemble(bilstm, self._guarded(encoder))

    def _guarded(self, encoder: RemoteEncoder) -> Encoder:
        if not self._in_zip:
            return encoder
        tags, budget = len(self._data.tag_set), self._budget
        return GuardedEncoder(encoder, tags, budget.last_call, budget.limit, self.fall_back)

    def _hear_voice(self, contexts: np.ndarray | None, deadline: Deadline | None = None) -> None:
        share = (deadline or self._deadline).share(_VOICE)
        if self._labelling.wants_voice(share):
            self._labelling.listen(self._bilstm(), contexts, share)

    def _bilstm(self) -> BilstmFitter:
        if self._fitter is None:
            from nerkit.taggers.bilstm.fitting import BilstmFitter

            self._fitter = BilstmFitter(self._data.texts, self._settings, self._deadline)
            self.summary.vectors = self._fitter.vectors_name
        return self._fitter
