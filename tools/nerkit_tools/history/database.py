"""The history's SQLite file: its tables, its format version and its transactions."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from nerkit.errors import InputError, UnavailableError

FORMAT_VERSION = 1
_LOCK_SECONDS = 60
_TABLES = (
    """runs (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, created REAL NOT NULL,
        status TEXT NOT NULL, label TEXT NOT NULL, settings TEXT NOT NULL, code_hash TEXT NOT NULL,
        corpus_hash TEXT NOT NULL, score TEXT, seconds REAL, peak_memory INTEGER,
        details TEXT NOT NULL)""",
    "texts (hash TEXT PRIMARY KEY, text BLOB NOT NULL)",
    "corpora (hash TEXT PRIMARY KEY, documents TEXT NOT NULL)",
    """predictions (run INTEGER NOT NULL REFERENCES runs, text TEXT NOT NULL REFERENCES texts,
        name TEXT NOT NULL, fold INTEGER, reference TEXT NOT NULL, predicted TEXT NOT NULL,
        confidences TEXT NOT NULL)""",
    """submissions (run INTEGER PRIMARY KEY REFERENCES runs, zip TEXT NOT NULL,
        zip_hash TEXT NOT NULL, uploaded REAL, server_score REAL)""",
    """folds (count INTEGER NOT NULL, fingerprint TEXT NOT NULL, fold INTEGER NOT NULL,
        PRIMARY KEY (count, fingerprint))""",
)


@contextlib.contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block's changes or none. Reading a history that does not exist creates nothing."""
    if write:
        # It holds the user's texts: keep it from other users and out of version control.
        path.parent.mkdir(mode=0o700, exist_ok=True)
        if not path.exists():
            (path.parent / ".gitignore").write_text("*\n")
    try:
        with contextlib.closing(_begin(path, write)) as database, database:
            yield database
    except sqlite3.OperationalError as error:
        raise UnavailableError(f"{path}: cannot use the run history: {error}") from error
    except sqlite3.DatabaseError as error:
        raise damaged(path, error) from error


def damaged(path: Path, cause: object) -> InputError:
    return InputError(f"{path}: the run history is damaged ({cause}); move it away to start anew")


def _begin(path: Path | None, write: bool) -> sqlite3.Connection:
    on_disk = path is not None and (write or (path.exists() and path.stat().st_size > 0))
    database = sqlite3.connect(str(path) if on_disk else ":memory:", _LOCK_SECONDS)
    try:
        # Writers queue here, before they read anything that they will change.
        database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path}: the run history has format {version}, newer than this release "
                f"reads ({FORMAT_VERSION}); upgrade nerkit"
            )
        if version == 0 and on_disk and not write:  # its first writer has not finished
            database.close()
            return _begin(None, write)
        if version == 0:
            for table in _TABLES:
                database.execute(f"CREATE TABLE {table}")
            database.execute("CREATE INDEX predictions_by_run ON predictions (run)")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    except BaseException:
        database.close()
        raise
    return database
