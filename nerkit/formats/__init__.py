"""One reader and writer per file format."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Iterable

from nerkit.documents import Document, checked_span
from nerkit.files import PathLike, replacing


def read_corpus(
    path: PathLike, *, types: Iterable[str] | None = None, encoding: str | None = None
) -> list[Document]:
    documents: dict[str, Document] = {}
    for number, record in enumerate(json.loads(Path(path).read_text(encoding or "utf-8")), 1):
        name, text = str(record["questionId"]), record["text"]
        spans = frozenset(
            checked_span(list(entity.values()), text, f"{path}: record {number}")
            for entity in record["entities"]
        )
        spans = frozenset(span for span in spans if types is None or span.type in types)
        known = documents[name].annotations if name in documents else {}
        documents[name] = Document(name, text, {**known, str(record["userId"]): spans})
    return list(documents.values())


def write_corpus(
    documents: Iterable[Document], path: PathLike, *, format: str | None = None
) -> None:
    records = [
        {
            "questionId": document.id,
            "userId": who,
            "text": document.text,
            "entities": [span._asdict() for span in sorted(spans)],
        }
        for document in documents
        for who, spans in document.annotations.items()
    ]
    with replacing(path) as draft:
        draft.write_text(json.dumps(records, ensure_ascii=False), "utf-8")
