"""From annotators' spans to training labels, with a tagger as one more voice."""

from __future__ import annotations

import logging
import time
from collections import Counter
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Sequence

import numpy as np

from nerkit import included
from nerkit.annotators import best_spans, merge, needs_voice
from nerkit.clock import Deadline
from nerkit.documents import Document, LabelledText, fingerprint
from nerkit.settings import Settings
from nerkit.taggers.neural import TrainingSet
from nerkit.text.bio import TagSet, count_misfits
from nerkit.text.indexed import IndexedTexts
from nerkit.text.tokens import Tokens

if TYPE_CHECKING:
    from nerkit.taggers.bilstm.fitting import BilstmFitter

logger = logging.getLogger(__name__)

_VOICE_FOLDS = 2
_VOICE_EPOCHS = 4
# With less time than this, a voice would know less than the merge's own model of the text.
_VOICE_SECONDS, _VOICE_CHARACTERS_A_SECOND = 20, 25_000
_MISFITS = {
    "snapped": "%d training spans did not fall on token boundaries, and were snapped to them",
    "blank": "%d training spans hold no visible character, and were left out",
    "overlapping": "%d training spans overlap another of their annotator's; the outer one counts",
}


class Labelling:
    def __init__(self, documents: Sequence[Document], settings: Settings) -> None:
        self._documents, self._settings = documents, settings
        started = time.monotonic()
        self._merged = merge(documents, settings.merge)
        self._merge_seconds, self._heard = time.monotonic() - started, False
        # Each included corpus has annotators of its own, so is merged by itself.
        corpora = included.corpora(settings.include)
        extra = [text for corpus in corpora for text in _scoped(merge(corpus), corpus)]
        self.tag_set = TagSet.of(span for text in self._merged for span in text.spans)
        if not self.tag_set.types:
            self.tag_set = TagSet.of(span for text in extra for span in text.spans)
        self._extra = [
            replace(t, spans={s: p for s, p in t.spans.items() if s.type in self.tag_set.types})
            for t in extra
        ]
        self._texts = IndexedTexts.of(text.text for text in [*self._merged, *self._extra])
        _report_misfits(documents, self._texts.texts)
        self.data = self._training_set()

    def _training_set(self) -> TrainingSet:
        labelled = [*_scoped(self._merged, self._documents), *self._extra]
        return TrainingSet(labelled, self.tag_set, self._texts)

    def wants_voice(self, deadline: Deadline) -> bool:
        enough = (
            _VOICE_SECONDS + sum(len(t.text) for t in self._merged) / _VOICE_CHARACTERS_A_SECOND
        )
        return (
            not self._heard
            and deadline.left > max(enough, 2 * self._merge_seconds)
            and len(set(self._folds())) == _VOICE_FOLDS
            and needs_voice(self._documents, self._settings.merge)
        )

    def listen(self, fitter: BilstmFitter, contexts: np.ndarray | None, deadline: Deadline) -> None:
        """Merge again, after hearing on each text a tagger that learned from the other texts."""
        voice = self.voice(fitter, contexts, deadline)
        merged = merge(self._documents, self._settings.merge, voice=(self.tag_set, voice))
        changed = sum(
            len({*best_spans(old)} ^ {*best_spans(new)}) for old, new in zip(self._merged, merged)
        )
        logger.info("labels: the tagger's voice added or removed %d spans", changed)
        self._merged, self._heard = merged, True
        self.data = self._training_set()

    def voice(
        self, fitter: BilstmFitter, contexts: np.ndarray | None, deadline: Deadline
    ) -> list[np.ndarray]:
        """``contexts`` are an encoder's vectors for the tokens of the whole training set."""
        data = self.data
        folds = np.array(self._folds() + [-1] * len(self._extra))
        token_folds = folds[data.texts.text_ids]
        if contexts is None:
            contexts = np.zeros((len(token_folds), 0), np.int8)
        heard = np.zeros_like(data.targets)
        for fold in range(_VOICE_FOLDS):
            logger.info("labels: training a voice, %d of %d", fold + 1, _VOICE_FOLDS)
            rest = IndexedTexts(list(compress(data.texts.texts, folds != fold)))
            others = TrainingSet(list(compress(data.labelled, folds != fold)), self.tag_set, rest)
            tagger = fitter.fit(
                others,
                deadline.share(1 / (_VOICE_FOLDS - fold)),
                contexts=contexts[token_folds != fold],
                epochs=_VOICE_EPOCHS,
            )
            texts = IndexedTexts(list(compress(data.texts.texts, folds == fold)))
            heard[token_folds == fold] = tagger.probabilities(texts, contexts[token_folds == fold])
        return np.split(heard, data.texts.offsets[1:-1])[: len(self._merged)]

    def _folds(self) -> list[int]:
        """Copies of a text share a fold, and the order of the records plays no part."""
        keys = [fingerprint(text.text) for text in self._merged]
        folds = {key: rank % _VOICE_FOLDS for rank, key in enumerate(sorted(set(keys)))}
        return [folds[key] for key in keys]


def _scoped(merged: Sequence[LabelledText], documents: Sequence[Document]) -> list[LabelledText]:
    return [replace(text, types=document.types) for text, document in zip(merged, documents)]


def _report_misfits(documents: Sequence[Document], texts: Sequence[Tokens]) -> None:
    counts: Counter[str] = Counter()
    for document, tokens in zip(documents, texts):
        for spans in document.annotations.values():
            counts += count_misfits(tokens, spans)
    for kind, count in counts.items():
        logger.warning(_MISFITS[kind], count)
