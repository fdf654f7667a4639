"""The parent's handle on an encoder that works in a child process. Nothing here imports PyTorch."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Any, Iterator

from nerkit.child import Child
from nerkit.clock import Deadline
from nerkit.errors import EncoderError, NerkitError
from nerkit.taggers.neural import Reading
from nerkit.text.indexed import IndexedTexts

_GRACE_SECONDS = 8  # for the step under way at a deadline, before the child counts as hung


class RemoteEncoder:
    """Calls the methods of ``session.Session``. It begins to load at once."""

    def __init__(self, name: str, source: Path) -> None:
        self.name = name
        self._child = Child("nerkit.taggers.transformer.session:Session")
        self.start("load", source)

    def start(self, method: str, *arguments: Any) -> None:
        self._child.call(method, *arguments)

    def close(self) -> None:
        self._child.close()

    def finish(self, deadline: Deadline | None) -> Any:
        """The result of the call that was started."""
        try:
            return self._child.result(deadline and deadline.earlier(-_GRACE_SECONDS))
        except NerkitError as error:
            self.close()
            raise EncoderError(f"encoder {self.name}: {error}") from None

    @contextlib.contextmanager
    def yielding(self, cores: int) -> Iterator[None]:
        """Leave some cores to this process meanwhile."""
        self._child.set("promised", cores)
        try:
            yield
        finally:
            self._child.set("promised", 0)

    def read(self, texts: IndexedTexts, deadline: Deadline | None = None) -> Reading:
        self.start("read", [tokens.text for tokens in texts.texts], deadline)
        return self.finish(deadline)

    def save(self, folder: Path) -> None:
        self.start("save", folder.resolve())
        self.finish(None)
