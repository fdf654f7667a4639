"""Training a window coder: read once, train the head, then tune the top layers with it."""

from __future__ import annotations

import dataclasses
import logging
import math
from pathlib import Path
from typing import Sequence

import numpy as np

from nerkit.clock import Deadline, progress
from nerkit.coding.documents import CodedDocument
from nerkit.coding.scoring import mean_average_precision
from nerkit.coding.windows.coder import WindowCoder
from nerkit.coding.windows.head import document_loss, new_head, pooled, train_head
from nerkit.coding.windows.plan import choose_plan, reading_seconds
from nerkit.coding.windows.schedule import checked, shuffled_passes
from nerkit.coding.windows.vectors import DocumentVectors
from nerkit.encoder.checkpoint import Tensors
from nerkit.encoder.framework import torch
from nerkit.errors import UnavailableError
from nerkit.settings import Settings
from nerkit.taggers.transformer.packs import SHAPE_COUNT, SplitTexts
from nerkit.taggers.transformer.plan import Workload
from nerkit.taggers.transformer.speed import measure_speed, report_plan
from nerkit.taggers.transformer.stack import Stack, read_pretrained
from nerkit.taggers.transformer.tuning import Tuner
from nerkit.text.indexed import IndexedTexts

logger = logging.getLogger(__name__)

_READING, _HEAD = 0.75, 0.55  # shares of the time left
_WINDOWS_A_STEP = 4
_TUNING_EPOCHS, _TUNING_CHECKS = 4, 3
_LAYER_RATE_SHARE, _HEAD_RATE = 0.25, 1e-4  # gentle, since the head is trained already


class WindowFitter:
    """``held_out`` documents choose the checkpoint. Time is left to predict them afterwards."""

    def __init__(
        self,
        documents: Sequence[CodedDocument],
        held_out: Sequence[CodedDocument],
        source: Path,
        settings: Settings,
        deadline: Deadline,
    ) -> None:
        self._settings, self._random = settings.transformer, np.random.default_rng(settings.seed)
        self._gold = [document.codes for document in held_out]
        # The order of reading, so that a lack of time costs a random part of the training set.
        ordered = [*held_out, *(documents[at] for at in self._random.permutation(len(documents)))]
        checkpoint, subwords = read_pretrained(source)
        split = SplitTexts(IndexedTexts.of(document.text for document in ordered), subwords)

        speed, window = measure_speed(checkpoint, self._settings.int8), settings.coding.window
        repeats = window / (window - settings.coding.overlap)
        sizes = split.edges[-1], len(split.texts), split.edges[split.texts.offsets[len(held_out)]]
        subword_count, words, held = (math.ceil(repeats * size) + 1 for size in sizes)
        work = Workload(len(checkpoint.layers), subword_count, words, held, deadline.left)
        plan = choose_plan(self._settings, speed, work)
        report_plan(checkpoint, self._settings.int8, plan.frozen, plan.tuned)
        reserve = 1.5 * reading_seconds(plan, speed, work) * held / (subword_count + held)
        self._deadline = deadline.earlier(min(reserve, deadline.left / 4))

        codes = sorted({code for document in documents for code in document.codes})
        frozen = dataclasses.replace(checkpoint, layers=checkpoint.layers[: plan.frozen])
        self._stack = stack = Stack(codes, subwords, frozen, plan.frozen, self._settings.int8)
        stack.head["window"] = torch.tensor([window, settings.coding.overlap])
        stack.head["shapes"] = torch.zeros(SHAPE_COUNT, stack.width, device=stack.device)
        stack.set_tuned(checkpoint.layers[plan.frozen : plan.depth], plan.unpooled)
        self._vectors = DocumentVectors(stack, split, WindowCoder(stack).windows(split))
        self._targets = torch.zeros(len(ordered), len(codes), device=stack.device)
        columns = {code: column for column, code in enumerate(codes)}
        for row, document in enumerate(ordered[len(held_out) :], len(held_out)):
            self._targets[row, [columns[code] for code in document.codes]] = 1
        self._best_score = -1.0

    def fit(self) -> WindowCoder:
        stack = self._stack
        read = self._vectors.read(self._deadline.share(_READING))
        documents = [at for at in read if at >= len(self._gold)]
        if not documents:
            raise UnavailableError("the time ran out before the encoder had read any document")
        train_head(
            new_head(self._targets[documents], stack.width),
            self._vectors.of,
            self._targets,
            documents,
            check=self._check_head,
            random=self._random,
            deadline=self._deadline.share(_HEAD),
        )
        self._tune(documents)
        return WindowCoder(stack)

    def _check_head(self, head: Tensors) -> None:
        if self._is_best(head, None):
            self._stack.head.update((name, part.detach().clone()) for name, part in head.items())

    @torch.no_grad()
    def _is_best(self, head: Tensors, tuner: Tuner | None) -> bool:
        """With no document held out, the latest checkpoint is the best."""
        rankings = []
        for document in range(len(self._gold)):
            vectors = self._vectors.of(document)
            if tuner and len(vectors):
                vectors = self._vectors.afresh(document, tuner.upper)
            logits = pooled(vectors @ head["output.weight"].T, head) if len(vectors) else None
            order = [] if logits is None else logits.argsort(descending=True).tolist()
            rankings.append([self._stack.labels[at] for at in order])
        score = mean_average_precision(self._gold, rankings)
        logger.info("transformer: held-out MAP %.3f%s", score, " with tuned layers" * bool(tuner))
        best, self._best_score = score >= self._best_score, max(score, self._best_score)
        return best

    def _tune(self, documents: Sequence[int]) -> None:
        stack, settings = self._stack, self._settings
        assert stack.upper
        check_seconds = self._vectors.upper_seconds(len(self._gold))
        if self._deadline.left < 2 * (_TUNING_CHECKS + 1) * check_seconds:
            logger.info("transformer: no time is left to tune its layers")
            return
        head = {name: stack.head[name] for name in ("shapes", "output.weight", "output.bias")}
        rate = _LAYER_RATE_SHARE * settings.learning_rate
        tuner = Tuner(stack.upper.checkpoint, stack.upper.unpooled, head, rate, _HEAD_RATE)
        steps = settings.steps or _TUNING_EPOCHS * len(documents)
        schedule = progress(steps, self._deadline.earlier(2 * check_seconds))
        order = shuffled_passes(documents, self._random)
        for done in checked(schedule, _TUNING_CHECKS, lambda: self._check_layers(tuner)):
            tuner.descend(self._loss(next(order), tuner), done)

    def _check_layers(self, tuner: Tuner) -> None:
        if self._is_best(tuner.head, tuner):
            tuner.hand_over(self._stack)

    def _loss(self, document: int, tuner: Tuner) -> torch.Tensor:
        """Nearly all the gradient goes to a few windows, so only they are read again.

        A step therefore costs the same for a page and for a book.
        """
        targets = self._targets[document]
        scores = self._vectors.of(document) @ tuner.head["output.weight"].T
        with torch.no_grad():
            errors = (pooled(scores, tuner.head).sigmoid() - targets).abs()
            pulls = (scores.softmax(dim=0) @ errors).cpu().numpy()
        rows, vectors = self._vectors.heaviest(document, pulls, _WINDOWS_A_STEP, tuner.upper)
        scores = scores.index_copy(0, rows, vectors @ tuner.head["output.weight"].T)
        return document_loss(pooled(scores, tuner.head), targets)
