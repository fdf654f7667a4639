"""Where an encoder's files come from: a folder, an archive or the hub."""

from __future__ import annotations

import io
import tarfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO, Mapping, Sequence

import regex

from nerkit.errors import EncoderError, InputError
from nerkit.settings import Settings

RUSSIAN_ENCODER = "DeepPavlov/rubert-base-cased"
MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
CONFIG_FILES = ("config.json", "bert_config.json")
# The grader's own, best first: the first was trained on cased text.
_PREFERRED = ("rubert_cased_L-12_H-768_A-12_pt", "ruBert-base")
_TOKENIZER_FILES = ("vocab.*", "merges.txt", "tokenizer*.json")
NOT_INSTALLED = (
    "an encoder needs PyTorch, from the transformer extra: "
    'pip install "torch>=2.6" "transformers>=4.50"'
)
_LARGEST_ARCHIVE = 8 << 30


class EncoderFiles:
    """An encoder's files by name. An archive is read into memory: no folder need be writable."""

    def __init__(self, source: Path) -> None:
        self.source = source
        self._files: Mapping[str, Path | bytes] = (
            {file.name: file for file in source.iterdir() if file.is_file()}
            if source.is_dir()
            else _unpack(source)
        )

    def first(self, *patterns: str) -> str | None:
        names = sorted(name for name in self._files if not name.startswith("."))  # macOS's twins
        matches = (name for glob in patterns for name in names if PurePosixPath(name).match(glob))
        return next(matches, None)

    def open(self, name: str) -> IO[bytes]:
        content = self._files[name]
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()


def encoders_to_try(settings: Settings, texts: Sequence[str]) -> list[str]:
    """The named encoder; else those at hand; else the hub's for these texts. The best is first."""
    if settings.encoder:
        return [settings.located(settings.encoder)]
    local = local_encoders(settings.pretrained_places())
    return local or (hub_encoders(texts) if settings.download else [])


def local_encoders(places: Sequence[Path]) -> list[str]:
    """The encoders in these folders, best first."""
    found: dict[Path, None] = {}
    for place in places:
        entries = [place, *sorted(place.glob("[!.]*"))]
        found.update((path.resolve(), None) for path in entries if _is_encoder(path))

    def rank(path: Path) -> int:
        return [*(path.name.startswith(name) for name in _PREFERRED), True].index(True)

    return [str(path) for path in sorted(found, key=rank)]


def hub_encoders(texts: Sequence[str]) -> list[str]:
    """The hub's encoders for the language of these texts, best first."""
    letters = regex.sub(r"\P{L}+", "", "".join(text[:200] for text in texts[:200]))
    russian = 2 * len(regex.findall("[а-яА-Я]", letters)) > len(letters)
    return [RUSSIAN_ENCODER, MULTILINGUAL_ENCODER] if russian else [MULTILINGUAL_ENCODER]


def _is_encoder(path: Path) -> bool:
    if path.name.endswith(".tar.gz"):
        # DeepPavlov marks its PyTorch archives; the others hold TensorFlow checkpoints.
        return path.name.endswith("_pt.tar.gz")
    try:
        names = {file.name for file in path.iterdir()}
    except OSError:
        return False
    weights = any(name.endswith((".bin", ".safetensors")) for name in names)
    return weights and not names.isdisjoint(CONFIG_FILES)


def _unpack(path: Path) -> dict[str, bytes]:
    files, size = {}, 0
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                size += member.size
                if size > _LARGEST_ARCHIVE:
                    raise InputError(f"{path}: unpacks to more than {_LARGEST_ARCHIVE >> 30} GB")
                file = archive.extractfile(member) if member.isfile() else None
                if file:
                    files[PurePosixPath(member.name).name] = file.read()
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: not a readable tar archive ({error!s:.80})") from None
    return files


def locate(name: str, *, download: bool) -> Path:
    """The folder or archive of this name, or else the cached folder of the hub's encoder."""
    if Path(name).exists():
        return Path(name)
    if not regex.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name):
        raise EncoderError(f"encoder {name}: no such folder or archive")
    try:
        from huggingface_hub import snapshot_download
    except ImportError:
        raise EncoderError(NOT_INSTALLED) from None

    def fetch(weights: str, offline: bool) -> Path | None:
        wanted = [*CONFIG_FILES, *_TOKENIZER_FILES, weights]
        folder = Path(snapshot_download(name, allow_patterns=wanted, local_files_only=offline))
        return folder if (folder / weights).exists() else None

    reason = "it has no PyTorch weights"
    # The cache first: it answers at once, and without a network.
    for offline in (True, False) if download else (True,):
        try:
            folder = fetch("model.safetensors", offline) or fetch("pytorch_model.bin", offline)
        except Exception as error:  # the hub's errors share no base class across its versions
            reason = type(error).__name__ if download else "downloads are off"
            continue
        if folder:
            return folder
    raise EncoderError(f"encoder {name}: not a folder, and not had from the hub ({reason})")
