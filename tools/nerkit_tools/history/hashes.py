"""Short hashes that tell whether two runs used the same code or the same corpus."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nerkit
from nerkit.documents import Document
from nerkit.files import PathLike


def value_hash(value: Any) -> str:
    """The hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def file_hash(path: PathLike) -> str:
    """The whole SHA-256, as ``sha256sum`` prints it."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_hash(folder: PathLike, pattern: str = "*") -> str:
    files = sorted(path for path in Path(folder).rglob(pattern) if path.is_file())
    return value_hash([(path.relative_to(folder).as_posix(), file_hash(path)) for path in files])


def code_hash() -> str:
    """The hash of the library that learns and predicts."""
    return folder_hash(Path(nerkit.__file__).parent, "*.py")


def corpus_hash(documents: Iterable[Document]) -> str:
    """The hash of the texts and their annotations, whatever their order, ids or file format."""
    return value_hash(sorted(map(document_hash, documents)))


def document_hash(document: Document) -> str:
    labels = {who: sorted(spans) for who, spans in document.annotations.items()}
    return value_hash([document.text, labels])
