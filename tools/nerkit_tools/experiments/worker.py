"""Training on one fold and predicting the rest, in whichever process is given the job."""

import contextlib
import dataclasses
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import psutil

from nerkit.documents import Document
from nerkit.model import Model
from nerkit.settings import Settings
from nerkit_tools.experiments.folds import Fold
from nerkit_tools.grading.watchdog import Tree
from nerkit_tools.history import ScoredText, scored_texts

Trainer = Callable[[Sequence[Document], Settings], Model]
_POLL_SECONDS = 0.5


@dataclasses.dataclass(frozen=True)
class FoldJob:
    fold: Fold
    settings: Settings
    trainer: Trainer
    folder: Path = dataclasses.field(default_factory=Path.cwd)  # what relative paths start from


@dataclasses.dataclass(frozen=True)
class FoldOutcome:
    texts: list[ScoredText]
    figures: dict[str, Any]  # seconds, peak_memory and the model's summary
    warnings: list[str]


def run_fold(job: FoldJob) -> FoldOutcome:
    fold, started = job.fold, time.monotonic()
    with _held_warnings() as warnings, _memory_samples() as memory:
        model = job.trainer(fold.training, _with_absolute_paths(job.settings, job.folder))
        predicted = model.predict([document.text for document in fold.held_out])
    predicted = [
        [entity for entity in entities if document.covers(entity.type)]
        for document, entities in zip(fold.held_out, predicted, strict=True)
    ]
    figures = {
        "seconds": time.monotonic() - started,
        "peak_memory": max(memory),
        "summary": dataclasses.asdict(model.summary),
    }
    return FoldOutcome(
        scored_texts(fold.held_out, fold.gold, predicted, fold.number),
        figures,
        [record.getMessage() for record in warnings],
    )


def _with_absolute_paths(settings: Settings, folder: Path) -> Settings:
    paths = {name: getattr(settings, name) for name in ("embeddings", "encoder", "include")}
    found = {name: folder / path for name, path in paths.items() if path}
    return settings.changed(**{name: str(path) for name, path in found.items() if path.exists()})


@contextlib.contextmanager
def _held_warnings() -> Iterator[list[logging.LogRecord]]:
    """Every fold would say much the same, so training's log is kept off the screen."""
    logger, holder = logging.getLogger("nerkit"), BufferingHandler(capacity=10_000)
    holder.setLevel(logging.WARNING)
    before = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [holder], False
    try:
        yield holder.buffer
    finally:
        # With folds in threads of one Dask worker, only the last to begin restores.
        if logger.handlers == [holder]:
            logger.handlers, logger.propagate = before


@contextlib.contextmanager
def _memory_samples() -> Iterator[list[int]]:
    tree, done = Tree(), threading.Event()
    tree.processes.add(psutil.Process())
    samples: list[int] = []

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            tree.scan()
            samples.append(tree.memory(math.inf))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield samples
    finally:
        done.set()
    samples.append(psutil.Process().memory_info().rss)
