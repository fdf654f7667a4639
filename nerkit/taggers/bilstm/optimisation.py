"""Training the BiLSTM-CRF: a steady phase that stops early, then a cool-down on all the texts."""

from __future__ import annotations

import logging
from typing import Any, Iterator

import numpy as np

from nerkit.clock import Deadline, progress
from nerkit.errors import UnavailableError
from nerkit.scoring import score
from nerkit.settings.taggers import BilstmSettings
from nerkit.taggers.bilstm.features import FIRST_PHRASE_FEATURE, Inputs
from nerkit.taggers.bilstm.framework import keras, tf
from nerkit.taggers.bilstm.inference import Network, Weights
from nerkit.taggers.bilstm.keras_network import BilstmCrf
from nerkit.taggers.neural import TrainingSet
from nerkit.text.chain import Batch, length_batches
from nerkit.text.decoding import find_entities
from nerkit.text.windows import training_windows

logger = logging.getLogger(__name__)

_STEADY_SHARE = 0.55
_HELD_OUT_SHARE = 0.06
_FEWEST_HELD_OUT_TOKENS = 3000  # fewer give a score too noisy to stop by
_PATIENCE = 4  # epochs without a better held-out score
_FEWEST_STEPS_AN_EPOCH = 24
_BATCH_CELLS = (128, 768)
_HIDDEN_STEMS, _HIDDEN_VECTORS, _HIDDEN_PHRASES, _HIDDEN_CONTEXTS = 0.3, 0.05, 0.2, 0.15


class _Trainer:
    def __init__(
        self,
        weights: Weights,
        inputs: Inputs,
        data: TrainingSet,
        settings: BilstmSettings,
        seed: int,
    ) -> None:
        self.network = BilstmCrf(weights, settings.dropout, seed)
        self._inputs, self._targets = inputs, data.lessons
        self._random = np.random.default_rng(seed)
        ones = np.ones(len(data.texts), np.int64)
        self.starts, stops = training_windows(data.texts, ones, data.inside, usual=48, limit=128)
        self._lengths = stops - self.starts
        self._cells = int(np.clip(len(ones) // _FEWEST_STEPS_AN_EPOCH, *_BATCH_CELLS))
        self._optimizer = keras.optimizers.Adam(beta_2=0.99)
        self._step: Any = None

    def epoch(self, windows: np.ndarray) -> list[Batch]:
        order = self._random.permutation(windows)
        batches = list(length_batches(self.starts[order], self._lengths[order], self._cells))
        return [batches[index] for index in self._random.permutation(len(batches))]

    def batches(self, windows: np.ndarray) -> Iterator[Batch]:
        while True:
            yield from self.epoch(windows)

    def step(self, batch: Batch, rate: float) -> None:
        values = (*self._inputs.only(batch.rows), batch.lengths, self._targets[batch.rows])
        vectors, _, word_features, _, token_features, contexts, lengths, targets = values
        # New texts are full of unknown words and names, so training hides some that it knows.
        chance = self._random.random
        word_features[chance(len(vectors)) < _HIDDEN_STEMS, 0] = 0
        vectors[chance(len(vectors)) < _HIDDEN_VECTORS] = 0
        token_features[:, chance(len(lengths)) < _HIDDEN_PHRASES, FIRST_PHRASE_FEATURE:] = 0
        # Nor may the network come to need the encoder, which can fail or run out of time.
        contexts[:, chance(len(lengths)) < _HIDDEN_CONTEXTS] = 0
        if self._step is None:
            shapes = [[None] * value.ndim for value in values]
            for shape, value in zip(shapes, values):
                if value is vectors or value is contexts or value is targets:
                    shape[-1] = value.shape[-1]
            signature = [tf.TensorSpec(shape, value.dtype) for shape, value in zip(shapes, values)]
            self._step = tf.function(self._update, input_signature=signature, autograph=False)
        self._optimizer.learning_rate = rate
        self._step(*values)

    def _update(self, *values: Any) -> None:
        *batch, targets = values
        with tf.GradientTape() as tape:
            scores = self.network(batch, training=True)
            loss = self.network.crf(scores, targets, batch[-1]) / self._cells
        variables = list(self.network.named_weights().values())
        gradients = [tf.convert_to_tensor(value) for value in tape.gradient(loss, variables)]
        self._optimizer.apply_gradients(zip(tf.clip_by_global_norm(gradients, 1.0)[0], variables))


def optimise(
    weights: Weights,
    inputs: Inputs,
    data: TrainingSet,
    settings: BilstmSettings,
    seed: int,
    deadline: Deadline,
) -> Weights:
    trainer = _Trainer(weights, inputs, data, settings, seed)
    held_out = _HeldOut(inputs, data, seed)
    every = np.arange(len(trainer.starts))
    steady = every[~held_out.tokens[trainer.starts]]
    epoch = max(len(trainer.epoch(steady)), _FEWEST_STEPS_AN_EPOCH)

    if deadline.left <= 0:
        raise UnavailableError("the time ran out before bilstm-crf could train; give more minutes")

    steps, best_step, best_score = 0, 0, -1.0
    total = settings.epochs * epoch
    schedule = progress(round(total * _STEADY_SHARE), deadline.share(_STEADY_SHARE))
    for _, batch in zip(schedule, trainer.batches(steady)):
        trainer.step(batch, settings.learning_rate)
        steps += 1
        if held_out.tokens.any() and steps % epoch == 0:
            current = held_out.score(trainer.network.snapshot())
            logger.info("bilstm-crf: epoch %d, held-out score %.1f", steps // epoch, current)
            if current > best_score:
                best_step, best_score = steps, current
            elif steps - best_step >= _PATIENCE * epoch:
                total = round(steps / _STEADY_SHARE)
                break

    planned = round(total * (1 - _STEADY_SHARE))
    for done, batch in zip(progress(planned, deadline), trainer.batches(every)):
        trainer.step(batch, settings.learning_rate * (1 - done))
        steps += 1
    logger.info("bilstm-crf: trained for %.1f epochs", steps / epoch)
    return trainer.network.snapshot()


class _HeldOut:
    """The texts that decide when to stop: none, in a small corpus."""

    def __init__(self, inputs: Inputs, data: TrainingSet, seed: int) -> None:
        texts = data.texts
        chosen = np.random.default_rng(seed).random(len(texts.texts)) < _HELD_OUT_SHARE
        sizes = np.diff(texts.offsets)
        chosen &= _FEWEST_HELD_OUT_TOKENS <= sizes[chosen].sum() <= len(texts) / 4
        self.tokens = chosen[texts.text_ids]
        self._offsets = np.cumsum([0, *sizes[chosen]])
        self._texts = [texts.texts[index] for index in np.flatnonzero(chosen).tolist()]
        self._tag_set = data.tag_set
        self._gold = find_entities(self._texts, data.targets[self.tokens], data.tag_set)
        self._inputs = inputs.only(self.tokens)

    def score(self, weights: Weights) -> float:
        """Micro F1: in so few texts, a rare type would swing a mean over types."""
        probabilities = Network(weights).probabilities(self._inputs, self._offsets)
        return score(self._gold, find_entities(self._texts, probabilities, self._tag_set)).micro
