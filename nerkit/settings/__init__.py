"""All settings, typed and validated. ``resources/settings.json`` overrides these defaults.

Annotations here are read at run time on Python 3.8, so they use the names from ``typing``.
"""

import dataclasses
import json
from pathlib import Path
from typing import Any, Dict, List, Literal, Optional, Tuple

from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.settings.coding import CodingSettings
from nerkit.settings.labels import Guidelines, MergeSettings
from nerkit.settings.profile import Profile
from nerkit.settings.taggers import BilstmSettings, TransformerSettings
from nerkit.settings.validation import bounded, updated

SETTINGS_FILE = Path("resources", "settings.json")
INCLUDE_FOLDER = Path("resources", "include")
TaggerName = Literal["best", "dictionary", "bilstm-crf", "transformer"]


@dataclasses.dataclass(frozen=True)
class Settings:
    tagger: TaggerName = "best"
    minutes: Optional[float] = bounded(None, 0.01, 100_000)  # None: the profile's limit
    seed: int = bounded(0, 0, 2**31 - 1)
    embeddings: Optional[str] = None  # None: the profile's folder, if it exists
    encoder: Optional[str] = None  # None: one from the embeddings folder, else from the hub
    download: bool = True  # whether an encoder may be fetched from the hub
    include: Optional[str] = None  # a folder of word lists, corpora and weights to start from
    profile: Profile = Profile()
    merge: MergeSettings = MergeSettings()
    guidelines: Guidelines = Guidelines()
    bilstm: BilstmSettings = BilstmSettings()
    transformer: TransformerSettings = TransformerSettings()
    coding: CodingSettings = CodingSettings()

    @classmethod
    def read(cls, path: PathLike) -> "Settings":
        try:
            return updated(cls(), json.loads(Path(path).read_bytes(), object_pairs_hook=_unique))
        except UnicodeDecodeError as error:
            raise InputError(f"{path}: not UTF-8 at byte {error.start}; save it as UTF-8") from None
        except json.JSONDecodeError as error:
            raise InputError(f"{path}: not valid JSON: {error}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: {error}") from None

    @classmethod
    def of_folder(cls, folder: Path) -> "Settings":
        """The settings of a contest folder or an unpacked zip, with the resources it includes."""
        settings = cls.read(folder / SETTINGS_FILE) if (folder / SETTINGS_FILE).is_file() else cls()
        if settings.include is None and (folder / INCLUDE_FOLDER).is_dir():
            return settings.changed(include=str(folder / INCLUDE_FOLDER))
        return settings

    def changed(self, **changes: Any) -> "Settings":
        """A validated copy: ``settings.changed(minutes=5, bilstm={"hidden": 64})``."""
        return updated(self, changes)

    def pretrained_places(self) -> List[Path]:
        """Where word vectors and encoders are looked for: the grader offers them in two places."""
        if self.embeddings is None:
            return [Path(self.profile.embeddings), Path(), Path(Path(self.profile.embeddings).name)]
        place = Path(self.located(self.embeddings))
        if not place.exists():
            raise InputError(f"embeddings: {self.embeddings} does not exist")
        return [place]

    def located(self, name: str) -> str:
        """A pretrained model's path in either of the grader's two places; else as given."""
        folder, path = Path(self.profile.embeddings), Path(name)
        inside = path.relative_to(folder) if folder in (path, *path.parents) else path
        places = (path.expanduser() if name.startswith("~/") else path, folder / inside, inside)
        return next((str(place) for place in places if place.exists()), name)

    def without_guidelines(self) -> "Settings":
        return dataclasses.replace(self, guidelines=Guidelines())

    def as_dict(self) -> Dict[str, Any]:
        return dataclasses.asdict(self)


def _unique(pairs: List[Tuple[str, Any]]) -> Dict[str, Any]:
    """JSON's rule that the last of two wins would drop a setting in silence."""
    values: Dict[str, Any] = {}
    for name, value in pairs:
        if name in values:
            raise InputError(f"{name} is given twice; join the two")
        values[name] = value
    return values
