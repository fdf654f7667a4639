"""From records to a corpus with one document for each text."""

from __future__ import annotations

import dataclasses
from typing import Iterable, Iterator, Mapping

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.entity_types import of_types, spelled_alike, without_idle_scopes
from nerkit.formats.identity import Identified, identified
from nerkit.formats.records import ANNOTATOR_PREFIX, GOLD, UNNAMED, Tally, clean_name
from nerkit.formats.sources import Source
from nerkit.text.spans import Span, outermost


def read_corpus(
    path: PathLike,
    *,
    types: Iterable[str] | None = None,
    encoding: str | None = None,
    keep_unannotated: bool = False,
) -> list[Document]:
    """Read a file or folder in any format, with one warning that counts what was left out.

    Among annotated texts, those that nobody annotated are left out unless asked for: they would
    pass for texts without entities.
    """
    tally = Tally()
    corpus = _joined(list(identified([path], encoding, tally)))
    annotated = [document for document in corpus if document.annotations]
    if annotated and not keep_unannotated:
        tally["texts that nobody annotated left out"] += len(corpus) - len(annotated)
        corpus = annotated
    wanted = set(map(clean_name, [types] if isinstance(types, str) else types or ()))
    corpus = without_idle_scopes(spelled_alike(corpus, wanted, tally))
    if types is not None:
        corpus = of_types(corpus, wanted, str(path), tally)
    for document in corpus:
        for spans in document.annotations.values():
            tally["nested or overlapping spans kept"] += len(spans) - len(outermost(spans))
    tally.warn(path)
    return corpus


def read_texts(paths: Iterable[PathLike], *, encoding: str | None = None) -> Iterator[Document]:
    """Each text once, under an id of its own and without annotations, in flat memory."""
    tally = Tally()
    for document, _, _, is_new in identified(paths, encoding, tally, with_spans=False):
        if is_new:
            yield Document(document.id, document.text) if document.annotations else document
    tally.warn("input")


def _joined(records: list[Identified]) -> list[Document]:
    by_place = _keeps_annotators_apart(records)
    documents: dict[str, Document] = {}
    for document, place, source, _ in records:
        named = {
            who or _owner(source, by_place): spans for who, spans in document.annotations.items()
        }
        known = documents.get(
            document.id, Document(document.id, document.text, types=document.types)
        )
        _refuse_second_reading(known, named, place)
        documents[document.id] = dataclasses.replace(
            known,
            annotations={**known.annotations, **named},
            confidences={**known.confidences, **document.confidences},
            types=known.types and document.types and known.types | document.types,
        )
    return list(documents.values())


def _keeps_annotators_apart(records: list[Identified]) -> bool:
    """Files or folders are annotators if they share a text; else parts, like train and dev."""
    owners: dict[str, str] = {}
    return any(
        owners.setdefault(document.id, source.owner) != source.owner
        for document, _, source, _ in records
        if UNNAMED in document.annotations and document.text.strip()
    )


def _owner(source: Source, by_place: bool) -> str:
    if source.owner.startswith(ANNOTATOR_PREFIX):
        return source.owner[len(ANNOTATOR_PREFIX) :]
    return source.owner if by_place else GOLD


def _refuse_second_reading(known: Document, new: Mapping[str, frozenset[Span]], place: str) -> None:
    for who, spans in new.items():
        if known.annotations.get(who, spans) != spans:
            raise InputError(
                f"{place}: an earlier record gives annotator {who!r:.40} other entities "
                f"for text {known.id!r:.40}; keep one of the two"
            )
