"""The contest's written boundary rules."""

from __future__ import annotations

from typing import Iterable, TypeVar

from nerkit.settings.labels import Guidelines
from nerkit.text.spans import Entity, Span

S = TypeVar("S", Span, Entity)


def apply_guidelines(text: str, spans: Iterable[S], guidelines: Guidelines) -> list[S]:
    return list(spans)
