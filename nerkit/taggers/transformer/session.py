"""All the work of one encoder, from loading to prediction. It runs in a child process."""

from __future__ import annotations

import dataclasses
import logging
from pathlib import Path
from typing import Iterator, Sequence

import numpy as np

from nerkit.clock import Deadline, progress
from nerkit.encoder.cores import Cores
from nerkit.encoder.framework import torch
from nerkit.errors import UnavailableError
from nerkit.settings import Settings
from nerkit.taggers.neural import Reading, TrainingSet
from nerkit.taggers.transformer.network import new_head
from nerkit.taggers.transformer.packs import PACK_SIZE, Pack, SplitTexts, groups
from nerkit.taggers.transformer.plan import Workload, choose_plan, choose_steps
from nerkit.taggers.transformer.speed import measure_speed, report_plan
from nerkit.taggers.transformer.stack import WINDOW, Stack, read_pretrained
from nerkit.taggers.transformer.states import WindowStates
from nerkit.taggers.transformer.trained import TrainedEncoder
from nerkit.taggers.transformer.tuning import Tuner
from nerkit.text.indexed import IndexedTexts
from nerkit.text.windows import training_windows

logger = logging.getLogger(__name__)

_USUAL_WINDOW = 126


class Session(Cores):
    """Call ``load``, ``prepare``, then any of ``encode``, ``tune``, ``read``, ``save``."""

    def load(self, source: Path) -> None:
        self._checkpoint, self._subwords = read_pretrained(source)

    def prepare(
        self, data: TrainingSet, settings: Settings, deadline: Deadline, reserve: int, stacked: bool
    ) -> tuple[bool, float]:
        """Plan the work, with ``reserve`` characters to be predicted before the deadline too.

        Returns whether any layers will be tuned, and the seconds to keep for that prediction.
        """
        self._settings, checkpoint = settings.transformer, self._checkpoint
        speed = measure_speed(checkpoint, self._settings.int8)
        self._split = split = SplitTexts(data.texts, self._subwords)
        subwords = int(split.edges[-1])
        predicted = subwords * reserve / sum(len(tokens.text) for tokens in data.texts.texts)
        work = Workload(len(checkpoint.layers), subwords, len(data.texts), predicted, deadline.left)
        self._plan = plan = choose_plan(self._settings, speed, work, stacked)
        self._epochs = plan.epochs(speed, work) if plan.tuned else 0
        seconds = plan.prediction_seconds(speed, work)
        if seconds > deadline.left:
            raise UnavailableError("too little time is left to run it on this machine")
        report_plan(checkpoint, self._settings.int8, plan.pretrained, plan.tuned)

        layers = checkpoint.layers
        pretrained = dataclasses.replace(checkpoint, layers=layers[: plan.pretrained])
        checkpoint.layers = layers[plan.frozen : plan.depth]
        self._stack = Stack(
            data.tag_set.types, self._subwords, pretrained, plan.frozen, self._settings.int8
        )
        limit = min(WINDOW, self._stack.longest_window)
        self._starts, self._stops = training_windows(
            data.texts, split.sizes, data.inside, usual=min(_USUAL_WINDOW, limit), limit=limit
        )
        self._lengths = split.edges[self._stops] - split.edges[self._starts] + 2
        self._random = np.random.default_rng(settings.seed)
        self._frozen = WindowStates(
            self._stack.lower, split, self._starts, self._stops, keep=plan.tuned > 0
        )
        return plan.tuned > 0, seconds

    def encode(self, deadline: Deadline) -> np.ndarray:
        """The training tokens' word vectors; zeros in the texts that the time did not allow."""
        texts = self._split.texts
        contexts = np.zeros((len(texts), self._checkpoint.width), np.int8)
        ranks = self._random.permutation(len(texts.texts))[texts.text_ids[self._starts]]
        order = np.argsort(ranks, kind="stable")
        # The first pack sets the scale of all, so is drawn from many texts.
        sample = self._random.permutation(len(order))[:12]
        unread = len(texts)
        rest = groups(order[~np.isin(order, sample)], self._lengths, PACK_SIZE)
        for group in self.paced([sample, *rest]):
            pack, states = self._states(group)
            contexts[pack.tokens] = self._stack.contexts(self._stack.lower.vectors(states, pack))
            unread -= len(pack.tokens)
            if deadline.left <= 0:
                break
        logger.info("transformer: read %.0f%% of the corpus", 100 - 100 * unread / len(texts))
        return contexts

    def tune(self, targets: np.ndarray, deadline: Deadline) -> None:
        settings = self._settings
        head = new_head(self._stack.width, targets.shape[1], self._stack.device)
        tuner = Tuner(self._checkpoint, self._plan.unpooled, head, settings.learning_rate)
        steps, batch = choose_steps(settings, int(self._lengths.sum()), self._epochs)
        seen, losses, report_at = 0, [], 0.2
        for done, group in zip(progress(steps, deadline), self.paced(self._batches(batch))):
            pack, states = self._states(group)
            losses.append(tuner.step(states, pack, targets[pack.tokens], done))
            seen += len(pack.ids)
            if done >= report_at:
                logger.info(
                    "transformer: %.0f%% done, loss %.3f", 100 * done, np.mean(losses[-30:])
                )
                report_at = done + 0.2
        if not losses or (settings.steps and len(losses) < steps):
            raise UnavailableError(f"the time ran out after {len(losses)} of {steps} steps")
        if not np.isfinite(losses[-1]):
            raise UnavailableError("tuning diverged; lower transformer.learning_rate")
        logger.info("transformer: %d steps, %.1f epochs", len(losses), seen / self._lengths.sum())
        del self._frozen
        tuner.hand_over(self._stack)

    def read(self, texts: Sequence[str], deadline: Deadline | None) -> Reading:
        return TrainedEncoder(self._stack).read(IndexedTexts.of(texts), deadline)

    def save(self, folder: Path) -> None:
        self._stack.save(folder)

    def _batches(self, size: int) -> Iterator[np.ndarray]:
        while True:
            order = self._random.permutation(len(self._starts))
            yield from groups(order, self._lengths, size)

    def _states(self, group: np.ndarray) -> tuple[Pack, torch.Tensor]:
        return self._split.pack(self._starts[group], self._stops[group]), self._frozen.of(group)
