"""A trained tagger with its settings, and the versioned folder that stores it."""

from __future__ import annotations

import json
import zipfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Sequence

from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.guidelines import apply_guidelines
from nerkit.included import TEXTS_FILE
from nerkit.settings import Settings
from nerkit.taggers import Tagger, load_tagger
from nerkit.text.spans import Entity

FORMAT_VERSION = 1
_MANIFEST = "model.json"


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
        if isinstance(texts, str):
            raise InputError("predict takes a list of texts, got a single string")
        texts = list(texts)
        for number, text in enumerate(texts, 1):
            if not isinstance(text, str):
                raise InputError(f"text {number} must be a string, got {type(text).__name__}")
        found = self.tagger.predict(texts)
        return [apply_guidelines(*pair, self.settings.guidelines) for pair in zip(texts, found)]

    def save(self, folder: PathLike) -> None:
        """Write the model whole or not at all. It holds names from its corpus, so is owner-only."""
        check_replaceable(folder)
        with replacing(folder) as draft:
            draft.mkdir(mode=0o700)
            self.tagger.save(draft)
            (draft / TEXTS_FILE).write_text(json.dumps(sorted(self.seen)))
            manifest = {
                "format": FORMAT_VERSION,
                "tagger": self.tagger.name,
                "summary": asdict(self.summary),
                "settings": self.settings.as_dict(),
            }
            (draft / _MANIFEST).write_text(json.dumps(manifest, indent=2))


def check_replaceable(folder: PathLike) -> None:
    """Refuse to put a model where it would destroy something else."""
    path = Path(folder)
    if path.is_file() or (path.is_dir() and any(path.iterdir()) and not _is_model(path)):
        raise InputError(f"{folder} exists and is not a model; choose another output folder")


def _is_model(folder: Path) -> bool:
    try:
        return {"format", "tagger", "summary"} <= set(json.loads((folder / _MANIFEST).read_bytes()))
    except (OSError, ValueError, TypeError):
        return False


def load(folder: PathLike) -> Model:
    path = Path(folder)
    if not (path / _MANIFEST).is_file():
        raise InputError(f"{folder} is not a model: it has no {_MANIFEST}")
    try:
        manifest = json.loads((path / _MANIFEST).read_bytes())
        if manifest["format"] <= FORMAT_VERSION:
            return Model(
                load_tagger(manifest["tagger"], path),
                Settings().changed(**manifest["settings"]),
                Summary(**manifest["summary"]),
                set(json.loads((path / TEXTS_FILE).read_bytes())),
            )
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{folder}: the model is damaged ({error!r:.200})") from error
    raise InputError(
        f"{folder}: the model has format {manifest['format']}, newer than this release "
        f"reads ({FORMAT_VERSION}); upgrade nerkit"
    )
