"""Time budgets."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Iterator

_CLOCK_SLACK = 0.02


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


@dataclass(frozen=True)
class Budget:
    """A time limit from ``started``, which must also cover predicting ``reserve`` characters."""

    started: float
    seconds: float
    reserve: int

    @property
    def limit(self) -> Deadline:
        return Deadline(self.started + self.seconds)

    @property
    def work(self) -> Deadline:
        """When the work is planned to end: a little over a tenth of the limit is spare."""
        return self.limit.earlier(0.11 * self.seconds + min(4, 0.05 * self.seconds))

    @property
    def last_call(self) -> Deadline:
        """When prediction that has run late is cut short."""
        return self.limit.earlier(0.1 * self.seconds + 3)


def progress(steps: int, deadline: Deadline) -> Iterator[float]:
    """Yield the share of a schedule done before each step, until the steps or the time run out.

    The clock leads only when it is clearly ahead, so a run with time to spare repeats exactly.
    A schedule driven by this share winds down on time even if the machine slows midway.
    """
    budget = deadline.left
    left, last_step = budget, 0.0
    for step in range(steps):
        if left <= last_step:
            return
        spent = 1 - left / budget
        yield max(step / steps, (spent - _CLOCK_SLACK) / (1 - _CLOCK_SLACK))
        left, last_step = deadline.left, left - deadline.left
