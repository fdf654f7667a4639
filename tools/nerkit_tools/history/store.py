"""Recording runs and reading them back. Any number of processes may do so at once."""

import contextlib
import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.scoring import Score
from nerkit_tools.history import hashes
from nerkit_tools.history.database import damaged, transaction
from nerkit_tools.history.records import Kind, Run, ScoredText, Status, Submission
from nerkit_tools.history.rows import (
    add_corpus,
    add_texts,
    as_run,
    as_text,
    local_time,
    printable,
    read_corpus,
    read_run,
    stored_score,
)


class History:
    """The history of a working folder. Nothing is created until something is recorded."""

    def __init__(self, folder: PathLike = ".") -> None:
        self.folder = Path(folder).resolve() / ".nerkit"
        self.path = self.folder / "history.sqlite"

    def record(
        self,
        kind: Kind,
        *,
        label: str = "",
        status: Status = "finished",
        settings: Mapping[str, Any] | None = None,
        code_hash: str = "",
        corpus_hash: str = "",
        score: Score | None = None,
        seconds: float | None = None,
        peak_memory: int | None = None,
        details: Mapping[str, Any] | None = None,
        texts: Iterable[ScoredText] = (),
        keep_zip: PathLike | None = None,
    ) -> Run:
        """Record a run, whole or not at all.

        ``corpus_hash`` is that of the training corpus; ``texts`` come from ``scored_texts``.
        With ``keep_zip``, a copy of that zip is kept and the run is listed by ``submissions``.
        ``compare`` takes runs that differ in ``settings["seed"]`` alone as repeats, so give a
        zip a ``code_hash`` that does not depend on its settings.
        """
        described = (kind, time.time(), status, printable(label), json.dumps(settings or {}))
        figures = (stored_score(score), seconds, peak_memory, json.dumps(details or {}))
        with self._open(write=True) as database:
            (number,) = database.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (*described, code_hash, corpus_hash, *figures),
            ).fetchone()
            add_texts(database, number, texts)
            if keep_zip is not None:
                name = f"submissions/{number}/{Path(keep_zip).name}"
                with replacing(self.folder / name) as draft:
                    shutil.copyfile(keep_zip, draft)
                database.execute(
                    "INSERT INTO submissions VALUES (?, ?, ?, NULL, NULL)",
                    (number, name, hashes.file_hash(self.folder / name)),
                )
        return self.run(number)

    def add_fold(self, run: int, fold: int, texts: Iterable[ScoredText], figures: Any) -> None:
        """Store a finished fold of a cv, with ``figures`` under ``details["folds"][str(fold)]``."""
        with self._open(write=True) as database:
            details = read_run(database, run).details
            # Two processes may have resumed one run; the first result stands.
            if str(fold) not in details.setdefault("folds", {}):
                details["folds"][str(fold)] = figures
                add_texts(database, run, texts)
                database.execute(
                    "UPDATE runs SET details = ? WHERE id = ?", (json.dumps(details), run)
                )

    def finish(self, run: int, label: str, score: Score, seconds: float, peak_memory: int) -> Run:
        with self._open(write=True) as database:
            database.execute(
                "UPDATE runs SET status = 'finished', label = ?, score = ?, seconds = ?,"
                " peak_memory = ? WHERE id = ?",
                (label, stored_score(score), seconds, peak_memory, run),
            )
            return read_run(database, run)

    def run(self, number: int) -> Run:
        with self._open() as database:
            return read_run(database, number)

    def runs(self, kind: Kind | None = None) -> list[Run]:
        """Every run, or those of one kind, oldest first."""
        with self._open() as database:
            rows = database.execute(
                "SELECT * FROM runs WHERE kind = coalesce(?, kind) ORDER BY id", (kind,)
            )
            return [as_run(*row) for row in rows]

    def texts(self, run: int) -> list[ScoredText]:
        """A run's texts with their reference and predicted spans, in the order recorded."""
        with self._open() as database:
            rows = database.execute(
                "SELECT name, texts.text, reference, predicted, confidences, fold FROM predictions"
                " JOIN texts ON hash = predictions.text WHERE run = ? ORDER BY predictions.rowid",
                (run,),
            )
            return [as_text(*row) for row in rows]

    def keep_corpus(self, documents: Sequence[Document]) -> None:
        """Store a corpus with each annotator's spans, once, under its ``corpus_hash``."""
        with self._open(write=True) as database:
            add_corpus(database, documents)

    def corpus(self, corpus_hash: str) -> list[Document]:
        """The corpus that a cv ran on; empty if none with this hash was kept."""
        with self._open() as database:
            return read_corpus(database, corpus_hash)

    def submissions(self) -> list[Submission]:
        """Every run with a kept zip, uploaded or not, oldest first."""
        with self._open() as database:
            rows = database.execute("SELECT * FROM submissions ORDER BY run").fetchall()
            return [
                Submission(
                    read_run(database, run),
                    self.folder / name,
                    digest,
                    at and local_time(at),
                    score,
                )
                for run, name, digest, at, score in rows
            ]

    def mark_uploaded(self, run: int, when: datetime | None = None) -> None:
        """Record that a submission's zip was uploaded, now unless ``when`` is given."""
        self._set_submission(run, "uploaded", when.timestamp() if when else time.time())

    def set_server_score(self, run: int, score: float) -> None:
        self._set_submission(run, "server_score", score)

    def remember_folds(
        self, count: int, assign: Callable[[dict[str, int]], dict[str, int]]
    ) -> dict[str, int]:
        """Extend the folds by fingerprint: ``assign`` gets the known ones and returns today's."""
        with self._open(write=True) as database:
            known = database.execute(
                "SELECT fingerprint, fold FROM folds WHERE count = ?", (count,)
            )
            folds = assign(dict(known))
            database.executemany(
                "INSERT OR REPLACE INTO folds VALUES (?, ?, ?)",
                ((count, *item) for item in folds.items()),
            )
        return folds

    def _set_submission(self, run: int, column: str, value: float) -> None:
        with self._open(write=True) as database:
            query = f"UPDATE submissions SET {column} = ? WHERE run = ?"
            if not database.execute(query, (value, run)).rowcount:
                raise InputError(f"run {run} is not a submission; `nerkit runs` lists them")

    @contextlib.contextmanager
    def _open(self, *, write: bool = False) -> Iterator[Connection]:
        try:
            with transaction(self.path, write=write) as database:
                yield database
        except InputError:
            raise
        except (ValueError, TypeError, AttributeError, OverflowError) as error:
            if write and not isinstance(error, json.JSONDecodeError | UnicodeDecodeError):
                raise  # the caller's values are at fault, not the file's
            raise damaged(self.path, error) from error
