"""One reader and writer per file format."""

from __future__ import annotations

import json
from pathlib import Path

from nerkit.documents import Document, checked_span
from nerkit.files import PathLike


def read_corpus(path: PathLike) -> list[Document]:
    documents: dict[str, Document] = {}
    for number, record in enumerate(json.loads(Path(path).read_bytes()), 1):
        name, text = str(record["questionId"]), record["text"]
        spans = frozenset(
            checked_span(list(entity.values()), text, f"{path}: record {number}")
            for entity in record["entities"]
        )
        known = documents[name].annotations if name in documents else {}
        documents[name] = Document(name, text, {**known, str(record["userId"]): spans})
    return list(documents.values())
