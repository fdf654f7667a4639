"""Documents from folders of texts and from tables, with their codes and coded mentions."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from nerkit.coding.documents import CodedDocument, CodedMention, CodeList
from nerkit.coding.scoring import code_key
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats import brat
from nerkit.formats.decoding import read_text
from nerkit.formats.folders import files_in, refuse_other_than_text
from nerkit.formats.records import Tally
from nerkit_tools.coding.columns import USUAL, Layout, find_header, table_under
from nerkit_tools.coding.labels import document_id, read_labels, row_codes, row_ids
from nerkit_tools.coding.tables import read_rows

logger = logging.getLogger(__name__)

Paths = PathLike | Sequence[PathLike]


class Text(NamedTuple):
    id: str
    text: str
    source: Path  # as the user gave it
    file: Path
    codes: frozenset[str] | None = None  # from a table's own column


def as_paths(paths: Paths) -> list[Path]:
    if isinstance(paths, str | os.PathLike):
        return [Path(paths)]
    return list(dict.fromkeys(map(Path, paths)))


def read_texts(sources: Paths, layout: Layout = USUAL, *, coded: bool = False) -> list[Text]:
    """The documents of folders, ``.txt`` files and tables. A table's rows join by document."""
    texts: dict[str, Text] = {}
    paths = as_paths(sources)
    for source in paths:
        if source.is_dir() or source.suffix.lower() == ".txt":
            found = list(_from_files(source, layout.encoding))
        else:
            found = _from_table(source, layout, coded, alone=len(paths) == 1)
        if not found:
            raise InputError(f"{source}: no texts; expected .txt files, or a table with rows")
        for text in found:
            first = texts.setdefault(text.id, text)
            if (first.text, first.codes) != (text.text, text.codes):
                raise InputError(
                    f"{first.file} and {text.file} give different documents "
                    f"the one name {text.id!r:.60}"
                )
    return list(texts.values())


def _from_files(source: Path, encoding: str | None) -> Iterator[Text]:
    for file in files_in(source) if source.is_dir() else [source]:
        if file.suffix.lower() == ".txt":
            refuse_other_than_text(file)
            yield Text(document_id(file.name), read_text(file, encoding), source, file)


def _from_table(path: Path, layout: Layout, coded: bool, *, alone: bool) -> list[Text]:
    rows = read_rows(path, layout.encoding)
    if not rows:
        return []
    layout = layout if coded else replace(layout, label_columns=())
    table = table_under(path, rows, find_header(rows, layout) or 0, layout)
    columns, names = table.columns("text"), row_ids(table)
    if not columns:
        raise table.error("no column of texts; name it with --text-column")
    if not table.columns("id"):
        names = names if alone else [f"{path.stem}-{number}" for number in names]
        logger.warning("%s: each row is a document; --id-column names and joins them", path)
    labelled = coded and bool(table.columns("label"))
    parts: dict[str, list[str]] = {}
    codes: dict[str, frozenset[str]] = {}
    for name, row in zip(names, table.rows, strict=True):
        parts.setdefault(name, []).append("\n".join(filter(None, map(row.cell, columns))))
    for name, own in zip(names, row_codes(table) if labelled else (), strict=False):
        codes[name] = codes.get(name, frozenset()).union(own)
    # A table with a row for each code repeats the text.
    return [
        Text(name, "\n\n".join(filter(None, dict.fromkeys(own))), path, path, codes.get(name))
        for name, own in parts.items()
        if any(own) or codes.get(name) or not coded  # such as a row of totals
    ]


def read_coded(
    sources: Paths,
    labels: Paths = (),
    *,
    code_list: CodeList | None = None,
    layout: Layout = USUAL,
    mentions: bool = True,
) -> list[CodedDocument]:
    """The documents whose codes are known, from ``labels`` or from a table's own column.

    With no ``labels``, a brat text has the codes in its mentions' notes.
    """
    texts, label_files = read_texts(sources, layout, coded=not labels), as_paths(labels)
    codes = {text.id: text.codes for text in texts if text.codes is not None}
    for path in label_files:
        for name, own in _labels_of(texts, path, layout).items():
            codes[name] = codes.get(name, frozenset()).union(own)
    known = {*(code_list or ()), *(code for own in codes.values() for code in own)}
    found = _mentions(texts, known, layout.encoding) if mentions or not label_files else {}
    for name, marked in found.items():
        # A labels file has no row for a text without codes, but its empty .ann shows it was read.
        if not (label_files and marked):
            codes.setdefault(name, frozenset(mention.code for mention in marked))
    _check_coverage(texts, codes, bool(label_files))
    return [
        CodedDocument(text.id, text.text, codes[text.id], found.get(text.id) if mentions else None)
        for text in texts
        if text.id in codes
    ]


def _labels_of(texts: list[Text], path: Path, layout: Layout) -> dict[str, list[str]]:
    names = {text.id for text in texts}
    labels = read_labels(path, layout, names)
    strays = [name for name in labels if name not in names]
    if not labels:
        raise InputError(f"{path}: no labels")
    if len(strays) == len(labels):
        raise InputError(
            f"{path}: none of its documents, such as {strays[0]!r:.60}, is among the texts, "
            f"which have names like {texts[0].id!r:.60}"
        )
    if strays:
        logger.warning(
            "%s: documents left out because they have no text: %d, such as %.60r",
            *(path, len(strays), strays[0]),
        )
    return {name: own for name, own in labels.items() if name in names}


def _check_coverage(texts: list[Text], codes: dict[str, frozenset[str]], labels: bool) -> None:
    coded_sources = {text.source for text in texts if codes.get(text.id)}
    for text in texts:
        if text.source not in coded_sources:
            column = "" if labels else ", or name a table's --label-column"
            advice = f"add its --labels (--test-labels for --test){column}"
            raise InputError(f"{text.source}: none of its texts has codes; {advice}")
    if unknown := [text.id for text in texts if text.id not in codes]:
        logger.warning(
            "texts left out because they have no labels: %d, such as %.60r "
            "(a row with an empty code says that a text has none)",
            *(len(unknown), unknown[0]),
        )


def _mentions(
    texts: list[Text], known: set[str], encoding: str | None
) -> dict[str, tuple[CodedMention, ...]]:
    """By document, for the sources whose .ann files hold codes. Other notes are remarks."""
    keys, tally = set(map(code_key, known)), Tally()
    found: dict[str, tuple[CodedMention, ...]] = {}
    for text in texts:
        path = text.file.with_suffix(".ann")
        if text.file.suffix.lower() == ".txt" and path.is_file():
            own = []
            for span, notes in brat.read_entities(path, text.text, encoding=encoding):
                codes = [note for note in notes if note and (not keys or code_key(note) in keys)]
                own += [CodedMention(span.start, span.end, code) for code in codes]
                tally["left out because their notes hold no known code"] += not codes
            found[text.id] = tuple(sorted(set(own)))
    coded = {text.source for text in texts if found.get(text.id)}
    tally.warn("mentions")
    return {text.id: found[text.id] for text in texts if text.id in found and text.source in coded}
