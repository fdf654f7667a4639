"""Cross-validation that is recorded, resumes, and keeps to a time."""

import contextlib
import logging
import math
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nerkit.documents import Document
from nerkit.scoring import Score
from nerkit.settings import Settings
from nerkit.training import train
from nerkit_tools.bootstrap import Interval, intervals
from nerkit_tools.experiments.folds import Fold, split
from nerkit_tools.experiments.progress import TimedBar, duration
from nerkit_tools.experiments.resuming import claimed_run
from nerkit_tools.experiments.worker import FoldJob, Trainer, run_fold
from nerkit_tools.history import History, Run, ScoredText, score_texts
from nerkit_tools.parallel import parallel_map, worker_count
from nerkit_tools.sample import sample_corpus

logger = logging.getLogger(__name__)
_FOLDS, _MINUTES = 5, 10.0
# On the sample, training runs out of epochs well before this; the rest is for a slow machine.
# Under a minute, `best` also loads no encoder.
_SAMPLE_FOLDS, _SAMPLE_FOLD_MINUTES = 3, 0.98
_TRAINING_SHARE = 0.85  # the rest is for start-up, and for folds larger than a usual test set


@dataclass(frozen=True)
class CrossValidation:
    run: Run
    score: Score  # over the texts of all folds, pooled as the contest pools its test texts
    interval: Interval
    folds: dict[int, Score]
    texts: list[ScoredText]

    @property
    def mean(self) -> float:
        return statistics.mean(score.value for score in self.folds.values())

    @property
    def spread(self) -> float:
        """The standard deviation of the folds' scores."""
        return statistics.stdev(score.value for score in self.folds.values())

    def as_dict(self) -> dict[str, Any]:
        figures = self.run.details["folds"]
        return {
            "run": self.run.id,
            "tagger": self.run.label,
            **self.score.as_dict(),
            "interval": self.interval[1:],
            "mean": self.mean,
            "spread": self.spread,
            "texts": len(self.texts),
            "seconds": self.run.seconds,
            "peak_memory": self.run.peak_memory,
            "folds": [
                {"fold": number + 1, **score.as_dict(), **figures[str(number)]}
                for number, score in self.folds.items()
            ],
        }


def cross_validate(
    documents: Sequence[Document] | None = None,
    settings: Settings | None = None,
    *,
    folds: int | None = None,
    history: History | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    trainer: Trainer = train,
) -> CrossValidation:
    """Score ``settings`` on each text by a model that never saw it. No documents: the sample.

    ``settings.minutes`` limits each fold; without it the whole run takes ten minutes at most.
    With a ``history`` the run is recorded, texts keep their folds, and an interrupted run of
    the same code, corpus and settings resumes.
    """
    settings = settings or Settings()
    count, longest = _FOLDS, settings.profile.minutes
    if documents is None:
        logger.info("no corpus given: using the sample of invented news (simulated annotators)")
        logger.info("with the default options, this usually takes about a minute")
        documents, count, longest = sample_corpus(), _SAMPLE_FOLDS, _SAMPLE_FOLD_MINUTES
        settings = settings.changed(download=False)
    with contextlib.ExitStack() as stack:
        history = history or History(stack.enter_context(tempfile.TemporaryDirectory()))
        parts = split(documents, settings, count if folds is None else folds, history)
        workers = min(worker_count(jobs, cluster), len(parts))
        fitting = _TRAINING_SHARE * _MINUTES / math.ceil(len(parts) / workers)
        minutes = settings.minutes or max(0.01, min(round(fitting, 2), longest))
        settings = settings.changed(minutes=minutes)
        history.keep_corpus(documents)
        run = stack.enter_context(claimed_run(history, documents, settings, parts))
        waiting = [fold for fold in parts if str(fold.number) not in run.details["folds"]]
        _announce(run, settings, parts, math.ceil(len(waiting) / workers))
        outcomes = parallel_map(
            run_fold,
            (FoldJob(fold, settings, trainer) for fold in waiting),
            jobs=min(jobs, workers),
            cluster=cluster,
        )
        done, warned = len(parts) - len(waiting), False
        with TimedBar(len(parts), 60 * minutes, workers) as bar:
            bar.reach(done, f"{done} of {len(parts)} folds")
            for outcome, fold in zip(outcomes, waiting, strict=True):
                history.add_fold(run.id, fold.number, outcome.texts, outcome.figures)
                # Folds share most of their texts, so one fold's warnings speak for the rest.
                for warning in () if warned else outcome.warnings:
                    logger.warning("fold %d: %s", fold.number + 1, warning)
                done, warned = done + 1, warned or bool(outcome.warnings)
                bar.reach(done, f"{done} of {len(parts)} folds")
                logger.info(
                    "fold %d: %.1f with %s in %s",
                    fold.number + 1,
                    score_texts(outcome.texts, settings.profile.metric).value,
                    outcome.figures["summary"]["tagger"],
                    duration(outcome.figures["seconds"]),
                )
        return _finished(history, run.id, settings.profile.metric)


def _announce(run: Run, settings: Settings, folds: list[Fold], rounds: int) -> None:
    if run.details["folds"]:
        done = len(run.details["folds"])
        logger.info("resuming run %d: %d of %d folds are done", run.id, done, len(folds))
    each = 60 * run.details["minutes"]
    time = f"up to {duration(each)} a fold, so about {duration(each * rounds)} at most"
    logger.info(
        "%d texts in %d folds, tagger %s: %s",
        sum(len(fold.held_out) for fold in folds),
        len(folds),
        settings.tagger,
        "this takes seconds" if settings.tagger == "dictionary" else time,
    )


def _finished(history: History, number: int, metric: str) -> CrossValidation:
    texts, figures = history.texts(number), history.run(number).details["folds"]
    pooled = score_texts(texts, metric)
    run = history.finish(
        number,
        " / ".join(sorted({fold["summary"]["tagger"] for fold in figures.values()})),
        pooled,
        sum(fold["seconds"] for fold in figures.values()),
        max(fold["peak_memory"] for fold in figures.values()),
    )
    folds = {
        fold: score_texts((text for text in texts if text.fold == fold), metric)
        for fold in sorted(map(int, figures))
    }
    bounds = intervals([t.reference for t in texts], [t.predicted for t in texts], metric=metric)
    return CrossValidation(run, pooled, bounds.score, folds, texts)
