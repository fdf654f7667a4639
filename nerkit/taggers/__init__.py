"""Taggers, behind one protocol. Each is imported only when it is used."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Protocol, Sequence

from nerkit.text.spans import Entity

_CLASSES = {
    "bilstm-crf+transformer": ("ensemble", "Ensemble"),
    "transformer": ("ensemble", "EncoderAlone"),
    "bilstm-crf": ("bilstm.tagger", "BilstmTagger"),
    "dictionary": ("dictionary", "DictionaryTagger"),
}


class Tagger(Protocol):
    name: str

    @property
    def types(self) -> tuple[str, ...]:
        """The entity types that it can find."""

    def predict(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each text's entities, in order and without overlaps."""

    def save(self, folder: Path) -> None:
        """Write JSON and arrays into an existing folder."""


def load_tagger(name: str, folder: Path) -> Tagger:
    module, attribute = _CLASSES[name]
    return getattr(import_module(f"nerkit.taggers.{module}"), attribute).load(folder)
