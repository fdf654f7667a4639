"""What this machine lets a process use."""

from __future__ import annotations

import contextlib
import math
import os
from pathlib import Path
from typing import Iterator


def thread_count(cgroups: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores that this process may use. A container sees them all but is held to its quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1, *_quotas(cgroups)]
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit():
        limits.append(int(asked))
    return max(1, math.floor(min(limits) + 0.25))


def _quotas(cgroups: Path) -> Iterator[float]:
    versions = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))
    for files in versions:
        with contextlib.suppress(OSError, ValueError):  # no such version, or a quota of "max"
            quota, period = " ".join((cgroups / name).read_text() for name in files).split()
            if int(quota) > 0:
                yield int(quota) / int(period)
