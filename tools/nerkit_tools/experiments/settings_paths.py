"""Nested settings addressed by dotted names, such as ``bilstm.hidden``."""

import copy
import json
from collections.abc import Mapping
from typing import Any


def flattened(settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for name, value in settings.items():
        nested = isinstance(value, Mapping)
        flat.update(flattened(value, f"{prefix}{name}.") if nested else {prefix + name: value})
    return flat


def with_values(settings: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of nested settings with these dotted names set."""
    result = copy.deepcopy(dict(settings))
    for path, value in values.items():
        *sections, name = path.split(".")
        place = result
        for section in sections:
            place = place.setdefault(section, {})
        place[name] = value
    return result


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    """The settings that both have and that differ, with both values."""
    before, after = (flattened(json.loads(json.dumps(side))) for side in (first, second))
    return {name: (old, after[name]) for name, old in before.items() if after.get(name, old) != old}
