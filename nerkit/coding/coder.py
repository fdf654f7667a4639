"""Coders, behind one protocol. Each is imported only when it is used."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import Protocol, Sequence

from nerkit.coding.documents import Suggestion

MAX_SUGGESTIONS = 100
CLASSICAL = ("linear", "naive-bayes", "knn", "tree", "forest", "bagging")
_CLASSES = {
    "combined": ("combination", "Combination"),
    "transformer": ("windows.coder", "WindowCoder"),
    "mentions": ("mentions.coder", "MentionCoder"),
    **dict.fromkeys(CLASSICAL, ("classical", "ClassicalCoder")),
}


class Coder(Protocol):
    name: str

    def suggest(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        """Each text's codes, best first and at most about ``MAX_SUGGESTIONS``."""

    def save(self, folder: Path) -> None:
        """Write JSON and arrays into an existing folder."""

    @classmethod
    def load(cls, folder: Path) -> Coder:
        """Read what ``save`` wrote."""


def load_coder(name: str, folder: Path) -> Coder:
    module, attribute = _CLASSES[name]
    return getattr(import_module(f"nerkit.coding.{module}"), attribute).load(folder)
