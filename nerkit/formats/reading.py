"""From records to a corpus with one document for each text."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import sqlite3
from collections import Counter
from pathlib import Path
from typing import Iterable, Iterator, Mapping

from nerkit.documents import Document, fingerprint
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats.records import ANNOTATOR_PREFIX, GOLD, UNNAMED, Record, Tally
from nerkit.formats.sources import Source, read_records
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
    records = list(_identified([path], encoding, tally))
    by_place = _keeps_annotators_apart(records)
    documents: dict[str, Document] = {}
    for (document, place), source, _ in records:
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
    corpus = list(documents.values())
    annotated = [document for document in corpus if document.annotations]
    if annotated and not keep_unannotated:
        tally["texts that nobody annotated left out"] += len(corpus) - len(annotated)
        corpus = annotated
    present = _type_counts(corpus).keys()
    corpus = [
        dataclasses.replace(d, types=None) if d.types and d.types >= present else d for d in corpus
    ]
    if types is not None:
        corpus = _of_types(corpus, {types} if isinstance(types, str) else set(types), path, tally)
    for document in corpus:
        for spans in document.annotations.values():
            tally["nested or overlapping spans kept"] += len(spans) - len(outermost(spans))
    _count_lookalike_types(corpus, tally)
    tally.warn(path)
    return corpus


def read_texts(paths: Iterable[PathLike], *, encoding: str | None = None) -> Iterator[Document]:
    """Each text once, under an id of its own and without annotations, in flat memory."""
    tally = Tally()
    for (document, _), _, is_new in _identified(paths, encoding, tally):
        if is_new:
            yield Document(document.id, document.text)
    Tally({phrase: n for phrase, n in tally.items() if phrase.endswith("skipped")}).warn("input")


def keep_spans(document: Document, kept: Mapping[str, Iterable[Span]]) -> Document:
    """The document with only these of each annotator's spans."""
    annotations = {who: frozenset(spans) for who, spans in kept.items()}
    left = frozenset().union(*annotations.values())
    confidences = {span: value for span, value in document.confidences.items() if span in left}
    return dataclasses.replace(document, annotations=annotations, confidences=confidences)


def _identified(
    paths: Iterable[PathLike], encoding: str | None, tally: Tally
) -> Iterator[tuple[Record, Source, bool]]:
    """Records whose ids are equal just when they are of one text, and whether it is new."""
    with contextlib.closing(_Names()) as names:
        for path in paths:
            source = None
            for record, source, number in read_records(Path(path), encoding, tally):
                name, is_new = names.of(record, source, number)
                document = dataclasses.replace(record.document, id=name)
                yield Record(document, record.place), source, is_new
            if source is None and Path(path).is_dir():
                raise InputError(f"{path}: the folder holds no texts in a known format")


class _Names:
    """The ids given so far. They lie in a temporary database, so that memory stays flat."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)  # any thread may read on
        self._db.execute("CREATE TABLE seen (name PRIMARY KEY, key UNIQUE, file)")
        self.close = self._db.close

    def of(self, record: Record, source: Source, number: int) -> tuple[str, bool]:
        document, file = record.document, _bytes(str(source.path))
        # Without an id, named annotators meet on the text, and others on its place in their files.
        scope = document.id or ("" if any(document.annotations) else f"#{number}")
        key = hashlib.sha256(_bytes(f"{scope}\0{document.text}")).digest()[:16]
        known = self._db.execute("SELECT name FROM seen WHERE key = ?", (key,)).fetchone()
        if known:
            return known[0].decode("utf-8", "surrogatepass"), False
        own = document.id or str(number)
        qualified = source.name if own == source.path.stem else f"{source.name}/{own}"
        for name in (own, qualified, f"{source.path.as_posix()}/{own}"):
            query = "SELECT file FROM seen WHERE name = ?"
            taken = self._db.execute(query, (_bytes(name),)).fetchone()
            if not taken:
                self._db.execute("INSERT INTO seen VALUES (?, ?, ?)", (_bytes(name), key, file))
                return name, True
            if taken[0] == file and document.id:
                break
        raise InputError(f"{record.place}: an earlier record has the id {own!r:.40} and other text")


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _keeps_annotators_apart(records: list[tuple[Record, Source, bool]]) -> bool:
    """Files or folders are annotators if they share a text; else parts, like train and dev."""
    owners: dict[str, str] = {}
    return any(
        owners.setdefault(document.id, source.owner) != source.owner
        for (document, _), source, _ in records
        if UNNAMED in document.annotations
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


def _type_counts(corpus: list[Document]) -> Counter[str]:
    return Counter(
        s.type for document in corpus for ss in document.annotations.values() for s in ss
    )


def _count_lookalike_types(corpus: list[Document], tally: Tally) -> None:
    """A stray "Person" among "PERSON" would be scored as a type of its own."""
    usual: dict[str, str] = {}
    odd = [
        (kind, first, count)
        for kind, count in _type_counts(corpus).most_common()
        if (first := usual.setdefault(fingerprint(kind), kind)) != kind
    ]
    if odd:
        example = f"{odd[0][0]!r:.40} beside {odd[0][1]!r:.40}"
        tally[f"spans kept under a look-alike type, such as {example}"] = sum(o[2] for o in odd)


def _of_types(
    corpus: list[Document], wanted: set[str], path: PathLike, tally: Tally
) -> list[Document]:
    kinds = _type_counts(corpus)
    if kinds and wanted.isdisjoint(kinds):
        raise InputError(
            f"{path} has no entity of type {' or '.join(sorted(wanted))}; "
            f"its types are {sorted(kinds)!r:.400}"
        )
    tally["spans of other types left out"] += sum(kinds[k] for k in kinds.keys() - wanted)
    absent = sorted(wanted.difference(kinds))
    tally[f"types asked for but absent ({', '.join(absent)})"] += len(absent)
    return [
        keep_spans(
            document,
            {who: [s for s in ss if s.type in wanted] for who, ss in document.annotations.items()},
        )
        for document in corpus
    ]
