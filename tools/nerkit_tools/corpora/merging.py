"""Merging a corpus file's labels, and reading one whose annotators are to be compared."""

from collections.abc import Iterable

from nerkit.annotators import best_spans, merge
from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats import output_format, read_corpus, refuse_overwriting, write_corpus
from nerkit.settings.labels import MergeSettings
from nerkit_tools.corpora.converting import counts

MERGED = "merged"


def read_annotated(
    source: PathLike, *, types: Iterable[str] | None = None, encoding: str | None = None
) -> list[Document]:
    documents = read_corpus(source, types=types, encoding=encoding)
    if not any(document.annotations for document in documents):
        raise InputError(f"{source} has no annotated texts")
    return documents


def merge_corpus(
    source: PathLike,
    output: PathLike,
    settings: MergeSettings | None = None,
    *,
    to: str | None = None,
    types: Iterable[str] | None = None,
    encoding: str | None = None,
) -> dict[str, int]:
    """Write each text's likeliest spans, with probabilities, as one annotator named ``merged``."""
    refuse_overwriting(output, [source])
    to = output_format(output, to)
    documents = read_annotated(source, types=types, encoding=encoding)
    merged = []
    for document, labelled in zip(documents, merge(documents, settings), strict=True):
        # Overlaps that are certain were in labels that needed no merging, and stay.
        spans = {*best_spans(labelled), *(span for span, p in labelled.spans.items() if p == 1)}
        chances = {span: labelled.spans[span] for span in spans}
        merged.append(Document(document.id, document.text, {MERGED: frozenset(spans)}, chances))
    write_corpus(merged, output, format=to)
    return {**counts(documents), "merged_spans": counts(merged)["spans"]}
