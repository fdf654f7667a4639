"""Writing that leaves either the old file or folder, or the whole new one."""

from __future__ import annotations

import contextlib
import ctypes
import errno
import itertools
import os
import shutil
import stat
import sys
import tempfile
from pathlib import Path
from typing import Iterator, Union

from nerkit.errors import InputError

PathLike = Union[str, "os.PathLike[str]"]

_SCRATCH = ".nerkit-draft-"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_MOST_FSYNCS = 200  # each waits for the disk; past this, one sync of everything is quicker


@contextlib.contextmanager
def replacing(target: PathLike) -> Iterator[Path]:
    """Yield a fresh path to write a file or make a folder at; on success it becomes ``target``."""
    target = Path(target)
    device = target.exists() and not (target.is_file() or target.is_dir())  # such as /dev/stdout
    if not device:
        target = recovered(target.resolve())
        check_writable(target)
        target.parent.mkdir(parents=True, exist_ok=True)
    with _scratch(None if device else target.parent) as scratch:
        draft = scratch / "new" / target.name
        draft.parent.mkdir()
        try:
            yield draft
            if device:
                with draft.open("rb") as source, target.open("wb") as sink:
                    shutil.copyfileobj(source, sink)
            else:
                _commit(draft, target)
        except OSError as error:
            ours = str(error.filename).startswith(str(scratch))
            if ours or (not error.filename and error.errno in (errno.ENOSPC, errno.EFBIG)):
                raise OSError(error.errno, error.strerror, str(target)) from None
            raise


def check_writable(target: PathLike) -> None:
    """Fail now, not after the work, where nothing could be put at ``target``."""
    place = Path(target).resolve()
    if os.path.ismount(place) or (place.exists() and place.samefile(".")):
        raise InputError(f"{target} is in use and cannot be replaced; name a place inside it")
    parent = next(path for path in place.parents if path.exists())
    if not parent.is_dir():
        raise OSError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(parent))
    if not os.access(parent, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), str(parent))


def recovered(folder: PathLike) -> Path:
    """The folder, put back if a kill fell between the two renames that were replacing it."""
    path = Path(folder)
    if not path.exists() and _set_aside(path.resolve()).is_dir():
        _set_aside(path.resolve()).rename(path.resolve())
    return path


def _commit(draft: Path, target: Path) -> None:
    if target.exists() and draft.is_dir() == target.is_dir():  # what was private stays so
        draft.chmod(stat.S_IMODE(draft.stat().st_mode & (target.stat().st_mode | 0o700)))
    _flush(list(itertools.islice(_tree(draft), _MOST_FSYNCS + 1)))
    if not (draft.is_dir() and target.is_dir()):
        draft.replace(target)
    elif not _exchange(draft, target):
        old = _set_aside(target)
        shutil.rmtree(old, ignore_errors=True)
        try:
            target.rename(old)
            draft.rename(target)
        finally:
            recovered(target)
        old.rename(draft)  # in one step, so that half of it can never be recovered
    _flush([target.parent])


def _tree(path: Path) -> Iterator[Path]:
    """Unlike ``rglob``, this never holds a whole folder's listing."""
    yield path
    if path.is_dir():
        with os.scandir(path) as entries:
            for entry in entries:
                yield from _tree(Path(entry))


def _set_aside(folder: Path) -> Path:
    return folder.with_name(f".{folder.name[:100]}.nerkit-old")


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders in one step, where the system and its file system can."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    return bool(swap and not swap(_AT_FDCWD, bytes(one), _AT_FDCWD, bytes(other), _RENAME_EXCHANGE))


def _flush(paths: list[Path]) -> None:
    """Put these on the disk: a power cut must not find the rename done and the data unwritten."""
    if sys.platform == "win32":
        return
    if len(paths) > _MOST_FSYNCS:
        os.sync()
        return
    for path in paths:
        try:
            with _opened(path) as descriptor:
                os.fsync(descriptor)
        except OSError:
            if not path.is_dir():  # some file systems cannot sync a folder
                raise


@contextlib.contextmanager
def _scratch(parent: Path | None) -> Iterator[Path]:
    """A private folder, locked while in use. Unlocked ones were left by a kill, and are removed."""
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=parent) as name:
        if sys.platform == "win32":
            yield Path(name)
            return
        import fcntl

        for begun in Path(name).parent.glob(f"{_SCRATCH}*/new"):  # made only once locked
            with contextlib.suppress(OSError), _opened(begun.parent) as descriptor:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(begun.parent)
        with _opened(Path(name)) as descriptor:
            with contextlib.suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield Path(name)


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
