"""A progress bar for work that reports seldom but has a known time limit."""

import time
from datetime import timedelta

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text


class TimedBar(Live):
    """Creeps forward with the clock between steps. Drawn on stderr, if that is a terminal."""

    def __init__(self, steps: float, step_seconds: float, at_once: int = 1) -> None:
        self._steps, self._step_seconds, self._at_once = steps, step_seconds, at_once
        self._began = time.monotonic()
        self.reach(0, "")
        super().__init__(console=Console(stderr=True), transient=True, redirect_stdout=False)

    def start(self, refresh: bool = False) -> None:
        if self.console.is_terminal:
            super().start(refresh)

    def reach(self, done: float, caption: str) -> None:
        self._done, self._caption, self._since = done, caption, time.monotonic()

    def get_renderable(self) -> RenderableType:
        now = time.monotonic()
        underway = self._at_once * min(0.98, (now - self._since) / self._step_seconds)
        row = Table.grid(padding=(0, 1))
        row.add_row(
            Text(self._caption),
            ProgressBar(self._steps, self._done + underway, width=40),
            str(timedelta(seconds=int(now - self._began))),
        )
        return row


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.1f} min"
