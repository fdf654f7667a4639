"""The fields of a JSON record and of its entities, under any of their usual names."""

from __future__ import annotations

import functools
import math
import operator
from typing import Any

from nerkit.errors import InputError
from nerkit.formats.offsets import Mention, count_shifted, locate, plain_spans
from nerkit.formats.records import UNNAMED, Tally, clean_name
from nerkit.text.spans import Span

# In lower case and without underscores.
_START = ("start", "startoffset", "begin", "startchar", "startindex", "startpos", "from")
_END = ("end", "endoffset", "stop", "endchar", "endindex", "endpos", "to")
_TYPE = ("type", "label", "labels", "tag", "entitytype", "entity", "category")
_QUOTE = ("text", "quote")


def normal(value: dict[str, Any]) -> dict[str, Any]:
    return dict(zip(_normal_keys(tuple(value)), value.values()))


@functools.lru_cache(maxsize=64)
def _normal_keys(keys: tuple[str, ...]) -> list[str]:
    return [clean_name(key).lower().replace("_", "") for key in keys]


def first(fields: dict[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if fields.get(name) is not None:
            return fields[name]
    return None


def identifier(value: Any, role: str, place: str) -> str:
    if isinstance(value, (dict, list, bool)):
        raise InputError(f"{place}: the {role} must be a string or a number, got {value!r:.40}")
    if isinstance(value, float):  # as a data frame writes a column of numbers with gaps
        value = None if math.isnan(value) else int(value) if value.is_integer() else value
    return UNNAMED if value is None else clean_name(str(value))


def read_entities(
    entities: list[Any], text: str, who: str, units: str | None, place: str, tally: Tally
) -> tuple[list[Span], dict[str, frozenset[Span]]]:
    """The spans in the record's order, and by annotator: an entity may name its own."""
    rows = _triples(entities)
    spans = plain_spans(text, rows) if rows else None
    if spans:
        annotations = {who: frozenset(spans)}
    else:
        mentions = [_mention(item, f"{place}, entity {n}") for n, item in enumerate(entities, 1)]
        spans = locate(text, mentions, tally, units)
        annotations = _by_user(entities, spans, who, place) or {who: frozenset()}
    count_shifted(text, spans, tally)
    return spans, annotations


def _triples(entities: list[Any]) -> list[Any]:
    """Start, end and type, if all the entities have just these and in one form."""
    forms = {*map(type, entities)}
    if forms not in ({list}, {dict}) or {*map(len, entities)} != {3}:
        return []
    if forms == {list}:
        return entities
    keys, *others = {*map(tuple, entities)}
    roles = (_entity_keys(keys) or keys)[:3]
    if others or None in roles or "user" in keys:
        return []
    return list(map(operator.itemgetter(*roles), entities))


def _mention(entity: Any, place: str) -> Mention:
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
    names = normal({key: key for key in keys})
    start, end, kind, quote = (first(names, usual) for usual in (_START, _END, _TYPE, _QUOTE))
    others = [key for key in keys if key not in (start, end, quote)]
    if kind is None and len(others) == 1:
        kind = others[0]
    return (start, end, kind, quote) if start and end else None


def _by_user(
    entities: list[Any], spans: list[Span], who: str, place: str
) -> dict[str, frozenset[Span]]:
    found: dict[str, set[Span]] = {}
    for entity, span in zip(entities, spans):
        own = isinstance(entity, dict) and "user" in entity
        user = identifier(entity["user"], "annotator", place) if own else who
        found.setdefault(user, set()).add(span)
    return {user: frozenset(own_spans) for user, own_spans in found.items()}
