"""Records of one text and one annotator: the contest's JSON, and JSON lines as doccano writes."""

from __future__ import annotations

from typing import Any, Iterable, Iterator

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats.counting import other_countings
from nerkit.formats.json_fields import first, identifier, normal, read_entities
from nerkit.formats.offsets import CHARACTERS, PROBABLY_CHARACTERS, UTF16, in_utf16
from nerkit.formats.records import GOLD, Tally, readings
from nerkit.text.spans import Span

# The usual names of each field, in lower case and without underscores.
_ID = ("questionid", "id", "docid")
_USER = ("userid", "user", "username", "annotator")
_TEXT = ("text", "data")
_ENTITIES = ("entities", "label", "labels", "spans", "ents", "mentions", "annotations")
_READ_LISTS = (*_ENTITIES, "confidences", "annotatedtypes")


def read_record(value: Any, place: str, tally: Tally, with_spans: bool = True) -> Document:
    if isinstance(value, str):
        return Document("", value)
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected an object with a text, got {value!r:.60}")
    fields = normal(value)
    text, who = first(fields, _TEXT), first(fields, _USER)
    if not isinstance(text, str):
        got = f"{text!r:.40}" if fields.keys() & _TEXT else f"only the keys {list(value)!r:.80}"
        raise InputError(f'{place}: "text" must be a string, got {got}')
    name = identifier(first(fields, _ID), "id", place)
    lists = [fields[key] for key in _ENTITIES if fields.get(key) is not None]
    if not with_spans:  # the annotator still shows which records without an id are of one text
        return Document(name, text, {str(who): frozenset()} if lists and who is not None else {})
    for key, item in fields.items():
        if isinstance(item, list) and key not in _READ_LISTS:
            tally[f"items of {key!r:.40} left out"] += len(item)
    if not lists and who is None:
        return Document(name, text)
    entities = next(filter(None, lists), lists[0] if lists else None)
    if not isinstance(entities, list):
        raise InputError(f"{place}: expected a list of entities, got {entities!r:.40}")
    who = identifier(who, "annotator", place)
    spans, annotations = read_entities(entities, text, who, _units(fields), place, tally)
    types = fields.get("annotatedtypes")
    if types is not None:
        if not (isinstance(types, list) and all(isinstance(kind, str) for kind in types)):
            raise InputError(f'{place}: "annotatedTypes" must be a list of names')
        types = frozenset([*types, *(span.type for span in spans)])
    return Document(name, text, annotations, _confidences(fields, spans, place), types)


def _units(fields: dict[str, Any]) -> str | None:
    # doccano adds "Comments" to what it exports, and passes an imported "offsets" through.
    if fields.get("offsets") in (CHARACTERS, UTF16) and "comments" not in fields:
        return fields["offsets"]
    return PROBABLY_CHARACTERS if "questionid" in fields else None


def _confidences(fields: dict[str, Any], spans: list[Span], place: str) -> dict[Span, float]:
    values = fields.get("confidences")
    if values is None or "comments" in fields:
        return {}
    if not (
        isinstance(values, list)
        and len(values) == len(spans)
        and all(v is None or (type(v) in (int, float) and 0 <= v <= 1) for v in values)
    ):
        raise InputError(f'{place}: "confidences" must hold a number from 0 to 1 for each entity')
    return {span: float(value) for span, value in zip(spans, values) if value is not None}


def contest_records(documents: Iterable[Document]) -> Iterator[dict[str, Any]]:
    for document in documents:
        for who, spans in readings(document):
            if who is None:
                yield {"questionId": document.id, "text": document.text}
                continue
            yield {
                "questionId": document.id,
                "userId": who,
                "text": document.text,
                "entities": [span._asdict() for span in spans],
                **_extras(document, spans, CHARACTERS),
            }


def line_records(documents: Iterable[Document], units: str) -> Iterator[dict[str, Any]]:
    for document in documents:
        for who, spans in readings(document):
            record: dict[str, Any] = {"id": document.id, "text": document.text}
            if who is not None:
                record["label"] = in_utf16(document.text, spans) if units == UTF16 else spans
            if who not in (None, GOLD):
                record["user"] = who
            yield {**record, **_extras(document, spans, units)}


def _extras(document: Document, spans: list[Span], units: str) -> dict[str, Any]:
    """These stand beside the entities, which the contest's loader reads as three values."""
    extras: dict[str, Any] = {}
    if spans and any(other_countings(document.text)):
        extras["offsets"] = units
    if document.types is not None:
        extras["annotatedTypes"] = sorted(document.types)
    values = [document.confidences.get(span) for span in spans]
    if any(value is not None for value in values):
        extras["confidences"] = [None if value is None else float(value) for value in values]
    return extras
