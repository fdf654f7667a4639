"""Telling experiments apart, so that an interrupted one goes on where it stopped."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

import filelock

from nerkit.documents import Document
from nerkit.settings import Settings
from nerkit_tools.experiments.folds import Fold
from nerkit_tools.history import History, Run, code_hash, corpus_hash
from nerkit_tools.history.hashes import folder_hash, value_hash


def experiment_key(documents: Sequence[Document], settings: Settings, folds: list[Fold]) -> str:
    """A hash of everything that a fold's result depends on."""
    return value_hash(
        [
            code_hash(),
            corpus_hash(documents),
            settings.as_dict(),
            settings.include and folder_hash(settings.include),
            [(fold.number, sorted(document.text for document in fold.held_out)) for fold in folds],
        ]
    )


@contextlib.contextmanager
def claimed_run(
    history: History, documents: Sequence[Document], settings: Settings, folds: list[Fold]
) -> Iterator[Run]:
    """The interrupted run of this experiment, or a new one; never one that is still going."""
    experiment = experiment_key(documents, settings, folds)
    for slot in itertools.count():
        key = f"{experiment}-{slot}"
        with contextlib.suppress(filelock.Timeout):
            claim = filelock.FileLock(history.folder / "locks" / key).acquire(blocking=False)
            break
    with claim:
        stopped = (run for run in history.runs("cv") if run.status == "unfinished")
        yield next((run for run in stopped if run.details["key"] == key), None) or history.record(
            "cv",
            label=settings.tagger,
            status="unfinished",
            settings=settings.as_dict(),
            code_hash=code_hash(),
            corpus_hash=corpus_hash(documents),
            details={
                "key": key,
                "included": settings.include and folder_hash(settings.include),
                "minutes": settings.minutes,
                "fold_count": len(folds),
                "folds": {},
            },
        )
