"""Records to rows of the history's tables, and back."""

import json
from collections.abc import Iterable, Sequence
from datetime import datetime
from sqlite3 import Connection
from typing import Any

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.scoring import Counts, Score
from nerkit.text.spans import Span
from nerkit_tools.history import hashes
from nerkit_tools.history.records import Run, ScoredText

# JSON corpora can hold a lone surrogate, which SQLite's text type cannot.
_HALF_EMOJI = "surrogatepass"


def read_run(database: Connection, number: int) -> Run:
    row = database.execute("SELECT * FROM runs WHERE id = ?", (str(number),)).fetchone()
    if row is None:
        raise InputError(f"there is no run {number} in this folder; `nerkit runs` lists them")
    return as_run(*row)


def as_run(*row: Any) -> Run:
    number, kind, at, status, label, settings, code, corpus, score, seconds, memory, details = row
    if score is not None:
        metric, types = json.loads(score)
        score = Score({name: Counts(*counts) for name, counts in types.items()}, metric)
    described = (number, kind, local_time(at), status, label, json.loads(settings))
    return Run(*described, code, corpus, score, seconds, memory, json.loads(details))


def stored_score(score: Score | None) -> str | None:
    return json.dumps([score.metric, score.types]) if score else None


def add_texts(database: Connection, run: int, texts: Iterable[ScoredText]) -> None:
    for text in texts:
        key = _add_text(database, text.text)
        spans = map(json.dumps, (text.reference, text.predicted, text.confidences))
        database.execute(
            "INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?)",
            (run, key, printable(text.id), text.fold, *spans),
        )


def as_text(name: str, text: bytes, truth: str, found: str, sure: str, fold: Any) -> ScoredText:
    reference, predicted = (tuple(map(Span._make, json.loads(spans))) for spans in (truth, found))
    confidences = tuple(json.loads(sure) or ()) or None
    return ScoredText(
        name, text.decode(errors=_HALF_EMOJI), reference, predicted, confidences, fold
    )


def printable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def local_time(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp).astimezone()


def add_corpus(database: Connection, documents: Sequence[Document]) -> None:
    rows = [
        (d.id, _add_text(database, d.text), {who: sorted(s) for who, s in d.annotations.items()})
        for d in documents
    ]
    database.execute(
        "INSERT OR IGNORE INTO corpora VALUES (?, ?)",
        (hashes.corpus_hash(documents), json.dumps(rows)),
    )


def read_corpus(database: Connection, key: str) -> list[Document]:
    found = database.execute("SELECT documents FROM corpora WHERE hash = ?", (key,)).fetchone()
    documents = []
    for name, text_key, labels in json.loads(found[0]) if found else ():
        (text,) = database.execute("SELECT text FROM texts WHERE hash = ?", (text_key,)).fetchone()
        annotations = {who: frozenset(map(Span._make, spans)) for who, spans in labels.items()}
        documents.append(Document(name, text.decode(errors=_HALF_EMOJI), annotations))
    return documents


def _add_text(database: Connection, text: str) -> str:
    key = hashes.value_hash(text)
    database.execute(
        "INSERT OR IGNORE INTO texts VALUES (?, ?)", (key, text.encode(errors=_HALF_EMOJI))
    )
    return key
