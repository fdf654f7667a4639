"""Check JSON values against the types and bounds that a settings dataclass declares."""

from __future__ import annotations

import dataclasses
import difflib
import unicodedata
from typing import Any, Literal, Mapping, TypeVar, Union, get_args, get_origin, get_type_hints

from nerkit.errors import InputError

T = TypeVar("T")
_LARGEST = 1e300  # a number must also fit a float
_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}


def bounded(default: Any, low: float, high: float) -> Any:
    """A dataclass field whose value must lie between two bounds, both included."""
    return dataclasses.field(default=default, metadata={"bounds": (low, high)})


def updated(section: T, changes: Any, place: str = "") -> T:
    """A copy of a settings dataclass with checked changes; sections are changed key by key."""
    if not isinstance(changes, Mapping):
        raise InputError(
            f"{place.rstrip('.') or 'settings'} must be an object, got {changes!r:.40}"
        )
    instance: Any = section
    fields = {field.name: field for field in dataclasses.fields(instance)}
    hints = get_type_hints(type(section))
    values = {}
    for name, value in changes.items():
        if name not in fields:
            near = difflib.get_close_matches(name, fields, 1) or fields
            raise InputError(f"unknown setting {place}{name}; expected {', '.join(near)}")
        if dataclasses.is_dataclass(hints[name]):
            values[name] = updated(getattr(section, name), value, f"{place}{name}.")
            continue
        values[name] = _checked(value, hints[name], place + name)
        low, high = fields[name].metadata.get("bounds", (None, None))
        if low is not None and value is not None and not low <= value <= high:
            raise InputError(f"{place}{name} must be from {low:g} to {high:g}, got {value!r}")
    return dataclasses.replace(instance, **values)


def _checked(value: Any, hint: Any, place: str) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Union:
        return None if value is None else _checked(value, arguments[0], place)
    if origin is Literal:
        if value in arguments:
            return value
        expected = "one of " + ", ".join(arguments)
    elif origin is tuple:
        if isinstance(value, (list, tuple)):
            return tuple(_checked(_tidy(item), arguments[0], f"each of {place}") for item in value)
        expected = "a list"
    elif hint in (int, float):
        is_number = type(value) in (int, float) and abs(value) < _LARGEST
        if is_number and (hint is float or value == int(value)):
            return hint(value)
        expected = _NAMES[hint]
    elif type(value) is hint:
        return value
    else:
        expected = _NAMES[hint]
    raise InputError(f"{place} must be {expected}, got {value!r:.40}")


def _tidy(item: Any) -> Any:
    """A name in a list, such as a type, is spelled as the corpus readers spell it."""
    return unicodedata.normalize("NFC", item.strip()) if isinstance(item, str) else item
