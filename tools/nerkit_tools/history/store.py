"""Recording runs and reading them back. Any number of processes may do so at once."""

import contextlib
import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from nerkit.errors import InputError, NerkitError
from nerkit.files import PathLike, replacing
from nerkit.scoring import Counts, Score
from nerkit.text.spans import Span
from nerkit_tools.history import hashes
from nerkit_tools.history.database import damaged, transaction
from nerkit_tools.history.records import Kind, Run, ScoredText, Status, Submission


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
        described = (kind, time.time(), status, _printable(label), json.dumps(settings or {}))
        figures = (_stored_score(score), seconds, peak_memory, json.dumps(details or {}))
        with self._open(write=True) as database:
            (number,) = database.execute(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                (*described, code_hash, corpus_hash, *figures),
            ).fetchone()
            _add_texts(database, number, texts)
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
            details = _run(database, run).details
            # Two processes may have resumed one run; the first result stands.
            if str(fold) not in details.setdefault("folds", {}):
                details["folds"][str(fold)] = figures
                _add_texts(database, run, texts)
                database.execute(
                    "UPDATE runs SET details = ? WHERE id = ?", (json.dumps(details), run)
                )

    def finish(self, run: int, label: str, score: Score, seconds: float, peak_memory: int) -> Run:
        with self._open(write=True) as database:
            database.execute(
                "UPDATE runs SET status = 'finished', label = ?, score = ?, seconds = ?,"
                " peak_memory = ? WHERE id = ?",
                (label, _stored_score(score), seconds, peak_memory, run),
            )
            return _run(database, run)

    def run(self, number: int) -> Run:
        with self._open() as database:
            return _run(database, number)

    def runs(self, kind: Kind | None = None) -> list[Run]:
        """Every run, or those of one kind, oldest first."""
        with self._open() as database:
            rows = database.execute(
                "SELECT * FROM runs WHERE kind = coalesce(?, kind) ORDER BY id", (kind,)
            )
            return [_as_run(*row) for row in rows]

    def texts(self, run: int) -> list[ScoredText]:
        """A run's texts with their reference and predicted spans, in the order recorded."""
        with self._open() as database:
            rows = database.execute(
                "SELECT name, texts.text, reference, predicted, confidences, fold FROM predictions"
                " JOIN texts ON hash = predictions.text WHERE run = ? ORDER BY predictions.rowid",
                (run,),
            )
            return [_as_text(*row) for row in rows]

    def submissions(self) -> list[Submission]:
        """Every run with a kept zip, uploaded or not, oldest first."""
        with self._open() as database:
            rows = database.execute("SELECT * FROM submissions ORDER BY run").fetchall()
            return [
                Submission(_run(database, run), self.folder / name, digest, at and _time(at), score)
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
        except NerkitError:
            raise
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise damaged(self.path, error) from error


def _run(database: Connection, number: int) -> Run:
    row = database.execute("SELECT * FROM runs WHERE id = ?", (str(number),)).fetchone()
    if row is None:
        raise InputError(f"there is no run {number} in this folder; `nerkit runs` lists them")
    return _as_run(*row)


def _as_run(*row: Any) -> Run:
    number, kind, at, status, label, settings, code, corpus, score, seconds, memory, details = row
    if score is not None:
        metric, types = json.loads(score)
        score = Score({name: Counts(*counts) for name, counts in types.items()}, metric)
    described = (number, kind, _time(at), status, label, json.loads(settings))
    return Run(*described, code, corpus, score, seconds, memory, json.loads(details))


def _stored_score(score: Score | None) -> str | None:
    return json.dumps([score.metric, score.types]) if score else None


def _add_texts(database: Connection, run: int, texts: Iterable[ScoredText]) -> None:
    for text in texts:
        key = hashes.value_hash(text.text)
        # JSON corpora can hold half an emoji, which SQLite's text type cannot.
        stored = text.text.encode(errors="surrogatepass")
        database.execute("INSERT OR IGNORE INTO texts VALUES (?, ?)", (key, stored))
        spans = map(json.dumps, (text.reference, text.predicted, text.confidences))
        database.execute(
            "INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?)",
            (run, key, _printable(text.id), text.fold, *spans),
        )


def _as_text(name: str, text: bytes, truth: str, found: str, sure: str, fold: Any) -> ScoredText:
    reference, predicted = (tuple(map(Span._make, json.loads(spans))) for spans in (truth, found))
    confidences = tuple(json.loads(sure) or ()) or None
    return ScoredText(
        name, text.decode(errors="surrogatepass"), reference, predicted, confidences, fold
    )


def _printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp).astimezone()
