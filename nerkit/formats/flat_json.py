"""Records of one text and one annotator: the contest's JSON, and JSON lines as doccano writes."""

from __future__ import annotations

import functools
from typing import Any, Iterable, Iterator

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats.counting import other_countings
from nerkit.formats.offsets import CHARACTERS, PROBABLY_CHARACTERS, UTF16, Mention, in_utf16, locate
from nerkit.formats.records import GOLD, UNNAMED, Tally, readings
from nerkit.text.spans import Span

# The usual names of each field, in lower case and without underscores.
_ID = ("questionid", "id", "docid")
_USER = ("userid", "user", "username", "annotator")
_TEXT = ("text", "data")
_ENTITIES = ("entities", "label", "labels", "spans", "mentions", "annotations")
_START = ("start", "startoffset", "begin", "startchar", "startindex", "startpos", "from")
_END = ("end", "endoffset", "stop", "endchar", "endindex", "endpos", "to")
_TYPE = ("type", "label", "labels", "tag", "entitytype", "entity", "category")
_QUOTE = ("text", "quote")


def read_record(value: Any, place: str, tally: Tally) -> Document:
    if isinstance(value, str):
        return Document("", value)
    if not isinstance(value, dict):
        raise InputError(f"{place}: expected an object with a text, got {value!r:.60}")
    fields = _normal(value)
    text, who = _first(fields, _TEXT), _first(fields, _USER)
    if not isinstance(text, str):
        raise InputError(f'{place}: "text" must be a string, got {text!r:.40}')
    name = identifier(_first(fields, _ID), "id", place)
    lists = [fields[key] for key in _ENTITIES if key in fields]
    if not lists and who is None:
        return Document(name, text)
    entities = next(filter(None, lists), lists[0] if lists else None)
    if not isinstance(entities, list):
        raise InputError(f"{place}: expected a list of entities, got {entities!r:.40}")
    for key in ("relations", "comments", "cats"):
        if isinstance(fields.get(key), list):
            tally[f"{key.replace('cats', 'whole-text labels')} left out"] += len(fields[key])
    mentions = [mention(item, f"{place}, entity {n}") for n, item in enumerate(entities, 1)]
    spans = locate(text, mentions, tally, _units(fields))
    who = identifier(who, "annotator", place)
    annotations = _by_user(entities, spans, who, place) or {who: frozenset()}
    types = fields.get("annotatedtypes")
    if types is not None:
        if not (isinstance(types, list) and all(isinstance(kind, str) for kind in types)):
            raise InputError(f'{place}: "annotatedTypes" must be a list of names')
        types = frozenset([*types, *(span.type for span in spans)])
    return Document(name, text, annotations, _confidences(fields, spans, place), types)


def identifier(value: Any, role: str, place: str) -> str:
    if isinstance(value, (dict, list, bool)):
        raise InputError(f"{place}: the {role} must be a string or a number, got {value!r:.40}")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return UNNAMED if value is None else str(value).strip()


def mention(entity: Any, place: str) -> Mention:
    """Read an entity by its keys where they are the usual ones, and by order otherwise."""
    values = entity
    if isinstance(entity, dict):
        values = list(entity.values())
        if keys := _entity_keys(tuple(entity)):
            start, end, kind, quote = map(entity.get, keys)
            return Mention(start, end, kind, quote if isinstance(quote, str) else None, place)
    if not isinstance(values, list) or len(values) != 3:
        raise InputError(f"{place}: expected start, end and type, got {entity!r:.80}")
    return Mention(values[0], values[1], values[2], None, place)


@functools.lru_cache(maxsize=64)
def _entity_keys(keys: tuple[str, ...]) -> tuple[str | None, ...] | None:
    """The keys of start, end, type and quote, if the first two have usual names."""
    names = _normal({key: key for key in keys})
    start, end, kind, quote = (_first(names, usual) for usual in (_START, _END, _TYPE, _QUOTE))
    others = [key for key in keys if key not in (start, end, quote)]
    if kind is None and len(others) == 1:
        kind = others[0]
    return (start, end, kind, quote) if start and end else None


def _normal(value: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower().replace("_", ""): item for key, item in value.items()}


def _first(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if fields.get(name) is not None:
            return fields[name]
    return None


def _units(fields: dict[str, Any]) -> str | None:
    # doccano adds "Comments" to what it exports, and passes an imported "offsets" through.
    if fields.get("offsets") in (CHARACTERS, UTF16) and "comments" not in fields:
        return fields["offsets"]
    return PROBABLY_CHARACTERS if "questionid" in fields else None


def _by_user(
    entities: list[Any], spans: list[Span], who: str, place: str
) -> dict[str, frozenset[Span]]:
    found: dict[str, set[Span]] = {}
    for entity, span in zip(entities, spans):
        own = isinstance(entity, dict) and "user" in entity
        user = identifier(entity["user"], "annotator", place) if own else who
        found.setdefault(user, set()).add(span)
    return {user: frozenset(own_spans) for user, own_spans in found.items()}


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
