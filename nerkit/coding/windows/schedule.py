"""The order of the documents in training, and when a checkpoint is tried."""

from __future__ import annotations

from typing import Callable, Iterable, Iterator, Sequence

import numpy as np

from nerkit.encoder.cores import Cores


def shuffled_passes(documents: Sequence[int], random: np.random.Generator) -> Iterator[int]:
    while True:
        yield from random.permutation(documents).tolist()


def checked(schedule: Iterable[float], parts: int, check: Callable[[], None]) -> Iterator[float]:
    """Yield the shares of a schedule that are done, and call ``check`` after each equal part."""
    finished = 0
    for done in Cores().paced(schedule):
        if int(done * parts) > finished:
            finished = int(done * parts)
            check()
        yield done
    check()
