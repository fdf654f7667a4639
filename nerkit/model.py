"""A trained tagger with its settings, and the versioned folder that stores it."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from typing import Sequence

from nerkit.documents import checked_texts
from nerkit.files import PathLike
from nerkit.guidelines import apply_guidelines
from nerkit.included import TEXTS_FILE
from nerkit.settings import Settings
from nerkit.stored import StoredFolder
from nerkit.taggers import Tagger, load_tagger
from nerkit.text.spans import Entity

MODEL_FOLDER = StoredFolder("model", "model.json", 1, marks=("tagger", "summary"))


@dataclass
class Summary:
    """What really ran, which for ``best`` depends on the machine and the time."""

    tagger: str
    encoder: str | None = None
    vectors: str | None = None
    fallbacks: list[str] = field(default_factory=list)  # why a stronger tagger did not run


@dataclass
class Model:
    tagger: Tagger
    settings: Settings
    summary: Summary
    seen: set[str] = field(default_factory=set)  # fingerprints of the texts that it learned from

    def predict(self, texts: Sequence[str]) -> list[list[Entity]]:
        """Each text's entities, in order and without overlaps."""
        texts = checked_texts(texts)
        found = self.tagger.predict(texts)
        return [apply_guidelines(*pair, self.settings.guidelines) for pair in zip(texts, found)]

    def save(self, folder: PathLike) -> None:
        """Write the model whole or not at all. It holds names from its corpus, so is owner-only."""
        settings = self.settings.as_dict()
        del settings["coding"]  # no tagger reads them
        fields = {"tagger": self.tagger.name, "summary": asdict(self.summary), "settings": settings}
        with MODEL_FOLDER.writing(folder, fields) as draft:
            self.tagger.save(draft)
            (draft / TEXTS_FILE).write_text(json.dumps(sorted(self.seen)))


def load(folder: PathLike) -> Model:
    with MODEL_FOLDER.reading(folder) as (path, manifest):
        return Model(
            load_tagger(manifest["tagger"], path),
            Settings().changed(**manifest["settings"]),
            Summary(**manifest["summary"]),
            set(json.loads((path / TEXTS_FILE).read_bytes())),
        )
