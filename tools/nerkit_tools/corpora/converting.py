"""From one corpus format to another."""

import logging
from collections.abc import Iterable, Sequence

from nerkit.documents import Document
from nerkit.files import PathLike
from nerkit.formats import output_format, read_corpus, refuse_overwriting, write_corpus
from nerkit.formats.entity_types import keep_spans
from nerkit.text.spans import outermost

logger = logging.getLogger(__name__)


def convert(
    source: PathLike,
    output: PathLike,
    *,
    to: str | None = None,
    types: Iterable[str] | None = None,
    encoding: str | None = None,
    flat: bool = False,
) -> dict[str, int]:
    """Convert a corpus and count what was read. ``flat`` keeps only outermost spans."""
    refuse_overwriting(output, [source])
    to = output_format(output, to)
    documents = read_corpus(source, types=types, encoding=encoding, keep_unannotated=True)
    if flat:
        documents = flattened(documents)
    write_corpus(documents, output, format=to)
    return counts(documents)


def flattened(documents: Sequence[Document]) -> list[Document]:
    flat = [
        keep_spans(document, {who: outermost(spans) for who, spans in document.annotations.items()})
        for document in documents
    ]
    if lost := counts(documents)["spans"] - counts(flat)["spans"]:
        logger.info("kept only the outermost spans: %d left out", lost)
    return flat


def counts(documents: Sequence[Document]) -> dict[str, int]:
    return {
        "texts": len(documents),
        "annotators": len({who for document in documents for who in document.annotations}),
        "spans": sum(len(spans) for doc in documents for spans in doc.annotations.values()),
    }
