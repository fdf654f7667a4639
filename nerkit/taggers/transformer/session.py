"""All the work of one encoder, from loading to prediction. It runs in a child process."""

from __future__ import annotations

import dataclasses
import logging
from pathlib import Path
from typing import Iterator, Sequence

import numpy as np

from nerkit.clock import Deadline, progress
from nerkit.encoder.checkpoint import read_checkpoint
from nerkit.encoder.cores import Cores
from nerkit.encoder.framework import prepare_process, torch
from nerkit.encoder.probe import choose_frozen, choose_linear
from nerkit.encoder.sources import EncoderFiles
from nerkit.encoder.subwords import read_subwords
from nerkit.errors import UnavailableError
from nerkit.machine import thread_count
from nerkit.settings import Settings
from nerkit.taggers.neural import Reading, TrainingSet
from nerkit.taggers.transformer.packs import Pack, SplitTexts, groups
from nerkit.taggers.transformer.plan import Speed, Workload, choose_plan, choose_steps
from nerkit.taggers.transformer.trained import PACK_SIZE, TrainedEncoder, as_stored
from nerkit.taggers.transformer.tuning import Tuner
from nerkit.text.indexed import IndexedTexts
from nerkit.text.windows import training_windows

logger = logging.getLogger(__name__)

# A layer's products are three times the probe's, and the rest of the layer adds to them.
_FROZEN_COST, _TUNED_COST = 3 * 1.3, 3 * 1.25
_USUAL_WINDOW = 126
_CACHE_BYTES = 2 << 30


class Session(Cores):
    """Call ``load``, ``prepare``, then any of ``encode``, ``tune``, ``read``, ``save``."""

    def load(self, source: Path) -> None:
        self._device = prepare_process()
        files = EncoderFiles(source)
        self._checkpoint = checkpoint = read_checkpoint(files)
        self._subwords = read_subwords(files, checkpoint.embeddings["words"])
        checkpoint.embeddings = as_stored(checkpoint.embeddings, self._device)
        for layer in checkpoint.layers:
            layer.update(as_stored(layer, self._device))

    def prepare(
        self, data: TrainingSet, settings: Settings, deadline: Deadline, reserve: int, stacked: bool
    ) -> tuple[bool, float]:
        """Plan the work, with ``reserve`` characters to be predicted before the deadline too.

        Returns whether any layers will be tuned, and the seconds to keep for that prediction.
        """
        self._settings, checkpoint = settings.transformer, self._checkpoint
        frozen = choose_frozen(checkpoint.width, self._device, self._settings.int8)
        linear = choose_linear(checkpoint.width, self._device)
        speed = Speed(_FROZEN_COST * frozen.seconds, _TUNED_COST * linear.seconds)
        self._split = split = SplitTexts(data.texts, self._subwords)
        subwords = int(split.edges[-1])
        predicted = subwords * reserve / sum(len(tokens.text) for tokens in data.texts.texts)
        work = Workload(len(checkpoint.layers), subwords, len(data.texts), predicted, deadline.left)
        self._plan = plan = choose_plan(self._settings, speed, work, stacked)
        self._epochs = plan.epochs(speed, work) if plan.tuned else 0
        seconds = plan.prediction_seconds(speed, work)
        if seconds > deadline.left:
            raise UnavailableError("too little time is left to run it on this machine")
        logger.info(
            "transformer: %d layers as pretrained (%s), %d tuned (%s), on %s",
            *(plan.pretrained, frozen.name, plan.tuned, linear.name),
            "the GPU" if self._device.type == "cuda" else f"{thread_count()} threads",
        )

        layers = checkpoint.layers
        pretrained = dataclasses.replace(checkpoint, layers=layers[: plan.pretrained])
        checkpoint.layers = layers[plan.frozen : plan.depth]
        self._trained = TrainedEncoder(
            data.tag_set, self._subwords, pretrained, plan.frozen, self._settings.int8
        )
        limit = self._trained.longest_window
        self._starts, self._stops = training_windows(
            data.texts, split.sizes, data.inside, usual=min(_USUAL_WINDOW, limit), limit=limit
        )
        self._lengths = split.edges[self._stops] - split.edges[self._starts] + 2
        self._random = np.random.default_rng(settings.seed)
        self._cache: dict[int, torch.Tensor] = {}
        self._cache_room = _CACHE_BYTES // (2 * checkpoint.width) if plan.tuned else 0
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
            contexts[pack.tokens] = self._trained.contexts(
                self._trained.lower.vectors(states, pack)
            )
            unread -= len(pack.tokens)
            if deadline.left <= 0:
                break
        logger.info("transformer: read %.0f%% of the corpus", 100 - 100 * unread / len(texts))
        return contexts

    def tune(self, targets: np.ndarray, deadline: Deadline) -> None:
        settings = self._settings
        tuner = Tuner(
            self._checkpoint, self._plan.unpooled, targets.shape[1], settings.learning_rate
        )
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
        self._cache.clear()
        self._trained.head.update((name, tensor.detach()) for name, tensor in tuner.head.items())
        self._trained.set_tuned(
            [as_stored(layer, self._device) for layer in tuner.layers], self._plan.unpooled
        )

    def read(self, texts: Sequence[str], deadline: Deadline | None) -> Reading:
        return self._trained.read(IndexedTexts.of(texts), deadline)

    def save(self, folder: Path) -> None:
        self._trained.save(folder)

    def _batches(self, size: int) -> Iterator[np.ndarray]:
        while True:
            order = self._random.permutation(len(self._starts))
            yield from groups(order, self._lengths, size)

    def _states(self, group: np.ndarray) -> tuple[Pack, torch.Tensor]:
        """The frozen layers' output for some windows, computed once while memory allows."""
        found = {window: self._cache[window] for window in group.tolist() if window in self._cache}
        new = [window for window in group.tolist() if window not in found]
        if new:
            pack = self._split.pack(self._starts[new], self._stops[new])
            fresh = dict(zip(new, self._trained.lower.states(pack).half().split(pack.lengths)))
            found.update(fresh)
            self._cache_room -= len(pack.ids)
            if self._cache_room >= 0:
                self._cache.update(fresh)
        states = torch.cat([found[window] for window in group.tolist()]).float()
        return self._split.pack(self._starts[group], self._stops[group]), states
