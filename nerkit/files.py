"""Writing that leaves either the old file or folder, or the whole new one."""

from __future__ import annotations

import contextlib
import os
import tempfile
from pathlib import Path
from typing import Iterator, Union

PathLike = Union[str, "os.PathLike[str]"]


@contextlib.contextmanager
def replacing(target: PathLike) -> Iterator[Path]:
    """Yield a fresh path to write a file or make a folder at; on success it becomes ``target``."""
    target = Path(target).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".nerkit-", dir=target.parent) as scratch:
        draft = Path(scratch, "new", target.name)
        draft.parent.mkdir()
        yield draft
        if not (draft.is_dir() and target.is_dir()):
            draft.replace(target)
            return
        # A rename cannot replace a folder that holds files.
        old = Path(scratch, "old")
        try:
            target.rename(old)
            draft.rename(target)
        finally:
            if not target.exists():
                old.rename(target)
