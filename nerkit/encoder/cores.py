"""How many threads PyTorch runs. They wait for one another, so one too many makes all crawl."""

from __future__ import annotations

import time
from typing import Iterable, Iterator, TypeVar

from nerkit.encoder.framework import torch
from nerkit.machine import thread_count

T = TypeVar("T")
_WATCH_SECONDS = 1.0
_RETRY_SECONDS = 20.0
_STARVED = 0.8  # of the processor time that the threads would get on an idle machine


class Cores:
    promised = 0  # to another process of ours; it may change at any time

    def paced(self, steps: Iterable[T]) -> Iterator[T]:
        """Yield the steps of a job, giving up threads while other programs take the cores."""
        every = free = thread_count()
        since, used, retry_at = time.monotonic(), time.process_time(), 0.0
        for step in steps:
            now, threads = time.monotonic(), torch.get_num_threads()
            if now - since > _WATCH_SECONDS:
                got = (time.process_time() - used) / (now - since)
                since, used = now, time.process_time()
                if threads > 1 and got < _STARVED * threads:
                    free, retry_at = max(int(got), threads // 2), now + _RETRY_SECONDS
                elif now > retry_at:
                    free = every
            wanted = max(1, min(free, every - self.promised))
            if wanted != threads:
                torch.set_num_threads(wanted)
                since, used = now, time.process_time()
            yield step
