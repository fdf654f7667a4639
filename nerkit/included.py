"""The user's own resources that training starts from: word lists, corpora and a model."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, Iterable

from nerkit.documents import Document, documents_from_pairs, fingerprint
from nerkit.errors import InputError
from nerkit.files import PathLike

TEXTS_FILE = "texts.json"  # in a model's folder: the fingerprints of what it was trained on


def word_lists(folder: PathLike | None) -> dict[str, list[str]]:
    """The phrases of each list, by the list's name."""
    return {path.stem: _text(path).splitlines() for path in _entries(folder, "wordlists/*.txt")}


def corpora(folder: PathLike | None) -> list[list[Document]]:
    return [_corpus(path) for path in _entries(folder, "corpora/*.json")]


def as_record(document: Document) -> list:
    """A document as an included corpus holds it: a pair, and any list of its annotated types."""
    pair = [document.text, {who: sorted(spans) for who, spans in document.annotations.items()}]
    return pair if document.types is None else [*pair, sorted(document.types)]


def _corpus(path: Path) -> list[Document]:
    """A type that the corpus never marks is one that its annotators did not look for."""
    records = _json_list(path)
    declared = [_take_types(record) for record in records]
    documents = documents_from_pairs(records, str(path))
    marked = frozenset(s.type for d in documents for own in d.annotations.values() for s in own)
    return [replace(d, types=marked if t is None else t) for d, t in zip(documents, declared)]


def _take_types(record: Any) -> frozenset[str] | None:
    listed = isinstance(record, list) and len(record) == 3 and isinstance(record[2], list)
    return frozenset(map(str, record.pop())) if listed else None


def model_folder(folder: PathLike | None) -> Path | None:
    return next(iter(_entries(folder, "model")), None)


def seen_fingerprints(folder: PathLike | None) -> set[str]:
    """The texts that the resources hold or were trained on."""
    seen = {fingerprint(document.text) for corpus in corpora(folder) for document in corpus}
    for path in _entries(folder, f"model/{TEXTS_FILE}"):
        seen.update(map(str, _json_list(path)))
    return seen - {fingerprint("")}


def refuse_seen(folder: PathLike | None, texts: Iterable[str]) -> None:
    """A score on texts that training has seen would flatter, so there is none."""
    seen = seen_fingerprints(folder)
    leaked = [text for text in texts if fingerprint(text) in seen] if seen else []
    if leaked:
        raise InputError(
            f"{len(leaked)} of the texts to score are in the included corpus or were used to train "
            f"the included model (the first begins {leaked[0][:40]!r}); score other texts"
        )


def _entries(folder: PathLike | None, pattern: str) -> list[Path]:
    found = Path(folder).glob(pattern) if folder else ()
    return sorted(path for path in found if not path.name.startswith("."))  # macOS adds ._ twins


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 at byte {error.start}") from None


def _json_list(path: Path) -> list:
    try:
        values = json.loads(_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(values, list):
        raise InputError(f"{path}: expected a JSON list")
    return values
