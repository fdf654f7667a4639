"""Time budgets."""

from __future__ import annotations

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Deadline:
    at: float  # on the monotonic clock, which child processes share

    @classmethod
    def after(cls, seconds: float) -> Deadline:
        return cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return self.at - time.monotonic()

    def share(self, fraction: float) -> Deadline:
        """The deadline of a step that may take this fraction of the time left."""
        return Deadline.after(self.left * fraction)

    def earlier(self, seconds: float) -> Deadline:
        return Deadline(self.at - seconds)
