"""The user's own resources that training starts from: word lists, corpora and a model."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Iterable

from nerkit.documents import Document, documents_from_pairs, fingerprint
from nerkit.errors import InputError
from nerkit.files import PathLike

TEXTS_FILE = "texts.json"  # in a model's folder: the fingerprints of what it was trained on


def word_lists(folder: PathLike | None) -> dict[str, list[str]]:
    """The phrases of each list, by the list's name."""
    return {path.stem: _text(path).splitlines() for path in _entries(folder, "wordlists/*.txt")}


def corpora(folder: PathLike | None) -> list[list[Document]]:
    paths = _entries(folder, "corpora/*.json")
    return [documents_from_pairs(_json_list(path), str(path)) for path in paths]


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
    return sorted(Path(folder).glob(pattern)) if folder else []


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
