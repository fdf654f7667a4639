"""A trained coder with its threshold, and the versioned folder that stores it."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any, Sequence

from nerkit.coding.coder import Coder, load_coder
from nerkit.coding.documents import Suggestion
from nerkit.coding.thresholds import Threshold
from nerkit.documents import checked_texts
from nerkit.files import PathLike
from nerkit.stored import StoredFolder

CODER_FOLDER = StoredFolder("coding model", "coder.json", 1, marks=("coder", "threshold"))
_PARTS = "parts"  # the coder's own files


@dataclass
class CodingModel:
    coder: Coder
    threshold: Threshold
    valid: frozenset[str] | None = None  # None: there was no list of codes
    too_frequent: frozenset[str] = frozenset()
    settings: dict[str, Any] = field(default_factory=dict)  # that it was trained with
    held_out: dict[str, Any] = field(default_factory=dict)  # figures from its training

    def rank(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        """Each text's codes, best first. A blank text has none."""
        texts = checked_texts(texts)
        written = [at for at, text in enumerate(texts) if text.strip(" \t\r\n\ufeff")]
        found = dict(zip(written, self.coder.suggest([texts[at] for at in written])))
        return [self.allowed(found.get(at, ())) for at in range(len(texts))]

    def assign(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        """Each text's codes that pass the threshold, best first."""
        return [self.threshold.cut(ranking) for ranking in self.rank(texts)]

    def allowed(self, ranking: Sequence[Suggestion]) -> list[Suggestion]:
        return [
            found
            for found in ranking
            if found.code not in self.too_frequent
            and (self.valid is None or found.code in self.valid)
        ]

    def save(self, folder: PathLike) -> None:
        """Write the model whole or not at all. It holds words of its corpus, so is owner-only."""
        fields = {
            "coder": self.coder.name,
            "threshold": asdict(self.threshold),
            "held_out": self.held_out,
            "settings": self.settings,
            "too_frequent": sorted(self.too_frequent),
            "valid": None if self.valid is None else sorted(self.valid),
        }
        with CODER_FOLDER.writing(folder, fields) as draft:
            (draft / _PARTS).mkdir()
            self.coder.save(draft / _PARTS)


def load(folder: PathLike) -> CodingModel:
    with CODER_FOLDER.reading(folder) as (path, manifest):
        return CodingModel(
            load_coder(manifest["coder"], path / _PARTS),
            Threshold(**manifest["threshold"]),
            None if manifest["valid"] is None else frozenset(manifest["valid"]),
            frozenset(manifest["too_frequent"]),
            manifest["settings"],
            manifest["held_out"],
        )
