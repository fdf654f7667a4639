"""From labelled texts and resources to a trained BiLSTM-CRF."""

from __future__ import annotations

import dataclasses
import logging
from typing import Mapping, Sequence

import numpy as np

from nerkit import included
from nerkit.clock import Deadline
from nerkit.documents import fingerprint
from nerkit.settings import Settings
from nerkit.taggers.bilstm import mystem, warm_start
from nerkit.taggers.bilstm.features import Featurizer, Inputs
from nerkit.taggers.bilstm.gazetteer import SEEN, Gazetteer, count_phrases, stems_by_text
from nerkit.taggers.bilstm.keras_network import initial_weights
from nerkit.taggers.bilstm.optimisation import optimise
from nerkit.taggers.bilstm.tagger import BilstmTagger
from nerkit.taggers.bilstm.vectors import MOST_WORDS, find_vectors, read_vectors, train_vectors
from nerkit.taggers.neural import TrainingSet
from nerkit.text.decoding import best_tags
from nerkit.text.indexed import IndexedTexts

logger = logging.getLogger(__name__)

_VECTORS_A_SECOND = 8000  # of the time allowed; about five times as many can be read


class BilstmFitter:
    """Holds what does not depend on the labels, so that several fits prepare it once."""

    def __init__(self, texts: IndexedTexts, settings: Settings, deadline: Deadline) -> None:
        if settings.bilstm.mystem:
            mystem.find_binary()
        self._settings = settings
        folder = included.model_folder(settings.include)
        self._earlier = warm_start.read(folder) if folder else None
        earlier = self._earlier and self._earlier.featurizer

        path = find_vectors(settings.pretrained_places())
        if path:
            self.vectors_name = path.name
            logger.info("bilstm-crf: reading word vectors from %s", path)
            # In steps, so that a second's difference does not change the model.
            doublings = int(np.log2(max(deadline.left * _VECTORS_A_SECOND / 25_000, 1)))
            vectors = read_vectors(path, min(25_000 * 2**doublings, MOST_WORDS))
            vectors = warm_start.aligned(vectors, earlier.vectors) if earlier else vectors
        elif earlier:
            self.vectors_name, vectors = "from the included model", earlier.vectors
        else:
            self.vectors_name = "trained on the corpus"
            logger.info("bilstm-crf: no word vectors found, so training its own on the corpus")
            vectors = train_vectors(texts, settings.seed)

        self._featurizer = dataclasses.replace(
            earlier or Featurizer(vectors), vectors=vectors, mystem=settings.bilstm.mystem
        )
        self._featurizer.stems = self._featurizer.stems.extended(texts.words)
        self._add_word_lists(included.word_lists(settings.include))

    def _add_word_lists(self, lists: Mapping[str, Sequence[str]]) -> None:
        featurizer = self._featurizer
        counts = dict(featurizer.listed.counts)
        for name, lines in lists.items():
            phrases = IndexedTexts.of(lines)
            featurizer.stems = featurizer.stems.extended(phrases.words)
            for stems in stems_by_text(phrases, featurizer.stems.of(phrases.words)):
                counts[" ".join(stems)] = {f"list {name}": 1, SEEN: 1}
        counts.pop("", None)
        featurizer.listed = Gazetteer(counts)

    def fit(
        self,
        data: TrainingSet,
        deadline: Deadline,
        *,
        contexts: np.ndarray | None = None,
        epochs: int | None = None,
    ) -> BilstmTagger:
        settings, seed = self._settings.bilstm, self._settings.seed
        settings = dataclasses.replace(settings, epochs=epochs or settings.epochs)
        featurizer, inputs = self._learn_features(data)
        if contexts is not None:
            inputs = inputs._replace(contexts=contexts)
        weights = initial_weights(
            inputs,
            features=len(featurizer.numbers),
            hidden=self._earlier.network.hidden if self._earlier else settings.hidden,
            tags=len(data.tag_set),
            random=np.random.default_rng(seed),
        )
        if self._earlier:
            warm_start.inherit(weights, data.tag_set, self._earlier)
        weights = optimise(weights, inputs, data, settings, seed, deadline)
        return BilstmTagger(data.tag_set, featurizer, weights)

    def _learn_features(self, data: TrainingSet) -> tuple[Featurizer, Inputs]:
        texts = data.texts
        labelled, own = count_phrases(
            stems_by_text(texts, self._featurizer.stems.of(texts.words)),
            np.split(best_tags(data.targets, texts.offsets), texts.offsets[1:-1]),
            [fingerprint(tokens.text) for tokens in texts.texts],
            data.tag_set,
            self._featurizer.labelled.counts,
        )
        featurizer = dataclasses.replace(self._featurizer, labelled=labelled)
        return featurizer, featurizer.learn(texts, own)
