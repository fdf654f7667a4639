"""The versioned folders that users keep: written whole, owner-only and checked when opened."""

from __future__ import annotations

import contextlib
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator, Mapping

from nerkit.errors import InputError, UnavailableError
from nerkit.files import PathLike, check_writable, recovered, replacing

_NOT_DAMAGE = (ImportError, MemoryError, PermissionError, UnavailableError)


@dataclass(frozen=True)
class StoredFolder:
    """One kind of folder. Its manifest holds the format version and every file's checksum."""

    noun: str  # what messages call it
    manifest: str
    version: int
    marks: tuple[str, ...] = ()  # manifest keys that tell it from another program's file

    @contextlib.contextmanager
    def writing(self, folder: PathLike, fields: Mapping[str, Any]) -> Iterator[Path]:
        """Yield an empty folder to fill; on success it gains a manifest and becomes ``folder``."""
        self.check_replaceable(folder)
        with replacing(folder) as draft:
            draft.mkdir(mode=0o700)  # whatever learns from texts holds their names
            yield draft
            paths = sorted(path for path in draft.rglob("*") if path.is_file())
            files = {path.relative_to(draft).as_posix(): _file_checksum(path) for path in paths}
            saved = {"format": self.version, **fields, "files": files}
            saved["checksum"] = _manifest_checksum(saved)
            (draft / self.manifest).write_text(json.dumps(saved, indent=2))

    @contextlib.contextmanager
    def reading(self, folder: PathLike) -> Iterator[tuple[Path, dict[str, Any]]]:
        """Yield the checked folder and its manifest. A failure to read them is called damage."""
        path = recovered(folder)
        if not path.exists():
            raise InputError(f"{folder} is not a {self.noun}: no such folder")
        if not (path / self.manifest).is_file():
            raise InputError(
                f"{folder} is not a {self.noun}, or is a damaged one: it has no {self.manifest}"
            )
        whole = False
        try:
            saved = json.loads((path / self.manifest).read_bytes())
            if saved["format"] <= self.version:
                whole = _verified(path, self.manifest, saved)
                yield path, saved
                return
        except _NOT_DAMAGE:
            raise
        except Exception as error:  # parsers of arrays and archives fail in many ways
            cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            state = "whole but unreadable; a newer release may have made it" if whole else "damaged"
            raise InputError(f"{folder}: the {self.noun} is {state} ({cause!s:.200})") from error
        raise InputError(
            f"{folder}: the {self.noun} has format {saved['format']}, newer than this release "
            f"reads ({self.version}); upgrade nerkit"
        )

    def check_replaceable(self, folder: PathLike) -> None:
        """Refuse a place that cannot be written, or where writing would destroy something else."""
        path = Path(folder)
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            saved = self._own_manifest(path)
            if saved is None:
                raise InputError(
                    f"{folder} exists and is not a {self.noun}; choose another output folder"
                )
            if isinstance(saved.get("files"), dict):
                own = {self.manifest, *(name.split("/")[0] for name in saved["files"])}
                names = {entry.name for entry in path.iterdir()} - own
                if foreign := sorted(name for name in names if not name.startswith(".")):
                    raise InputError(
                        f"{folder} also holds {foreign[0]}, which replacing the {self.noun} would "
                        "delete; move it, or choose another output folder"
                    )
        check_writable(path)

    def _own_manifest(self, path: Path) -> dict[str, Any] | None:
        try:
            saved = json.loads((path / self.manifest).read_bytes())
            return saved if {"format", *self.marks} <= saved.keys() else None
        except (OSError, ValueError, AttributeError, RecursionError):
            return None


def _verified(folder: Path, manifest: str, saved: dict[str, Any]) -> bool:
    if saved.keys().isdisjoint({"files", "checksum"}):
        return False  # the first folders of format 1 have no checksums
    if saved.get("checksum") != _manifest_checksum(saved):
        raise InputError(f"{manifest} has changed since it was saved")
    for name, checksum in saved["files"].items():
        if not (folder / name).is_file():
            raise InputError(f"{name} is missing")
        if _file_checksum(folder / name) != checksum:
            raise InputError(f"{name} has changed since it was saved")
    return True


def _manifest_checksum(saved: Mapping[str, Any]) -> int:
    return zlib.crc32(json.dumps({key: saved[key] for key in saved if key != "checksum"}).encode())


def _file_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
