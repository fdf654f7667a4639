"""A process of its own that runs a solution and holds its whole process tree to the limits.

It reads its orders as JSON from stdin and prints what it saw. It ends the tree even when the
command that started it is killed.
"""

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import psutil

from nerkit_tools.grading.isolation import adopt_orphans, leave_network

# The solution needs the processor, so the pause between looks grows with the run's age.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.05, 0.5
_SCAN_PAUSES = 4  # finding children reads every process of the system, so is done less often
_MOST_LOG_BYTES = 20 * 10**6
_EXIT_SECONDS = 3.0  # for a solution that has answered, but does not exit


class Tree:
    """This process's descendants, and the memory that they hold together."""

    def __init__(self) -> None:
        self.processes: set[psutil.Process] = set()
        self._shared = 0
        self._measured_at, self._measured_size, self._measured_count = 0.0, 0, 0

    def scan(self) -> list[psutil.Process]:
        # Those seen before stay, since outside Linux an orphan leaves the tree.
        found = self.processes | set(psutil.Process().children(recursive=True))
        self.processes = {process for process in found if _is_alive(process)}
        return list(self.processes)

    def memory(self, limit: float) -> int:
        """Resident bytes, with pages that forked processes share counted once."""
        resident, count = self._total("memory_info", "rss"), len(self.processes)
        if count < 2 or sys.platform != "linux":
            return resident
        # The proportional size walks every page, so it is read only when the picture changes.
        if (
            count != self._measured_count
            or resident > 1.05 * self._measured_size
            or resident - self._shared > limit
            or time.monotonic() - self._measured_at > (1 if resident > limit else 10)
        ):
            proportional = self._total("memory_full_info", "pss")
            self._shared = resident - proportional
            self._measured_at, self._measured_size = time.monotonic(), resident
            self._measured_count = count
        return resident - self._shared

    def _total(self, method: str, figure: str) -> int:
        total = 0
        for process in self.processes:
            with contextlib.suppress(psutil.Error):
                total += getattr(getattr(process, method)(), figure)
        return total

    def kill(self) -> None:
        while processes := self.scan():
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def watch(orders: dict[str, Any]) -> dict[str, Any]:
    isolated = leave_network()
    adopt_orphans()
    tree = Tree()
    with Path(orders["log"]).open("ab") as log:
        child = subprocess.Popen(
            orders["command"] + ([] if isolated else ["--guard"]),
            cwd=orders["folder"],
            env=orders["variables"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        broken, peak = _follow(child, tree, orders)
        ended, code = time.time(), child.poll()
        # Helpers such as multiprocessing's tracker leave a moment after their parent.
        for _ in range(5):
            leftovers = 0 if broken else len(tree.scan())
            time.sleep(0.1 if leftovers else 0)
    finally:
        tree.kill()
    child.wait()
    peak = max(peak, _largest_process())
    broken = broken or ("memory" if peak > orders["memory"] else None)
    figures = {"peak": peak, "ended": ended, "code": code, "leftovers": leftovers}
    return {"broken": broken, "isolated": isolated, **figures}


def _follow(
    child: subprocess.Popen[bytes], tree: Tree, orders: dict[str, Any]
) -> tuple[str | None, int]:
    """Wait for the child to end or to break a limit. Return that limit and the peak memory."""
    started, peak, answered = time.monotonic(), 0, False
    deadline = started + orders["seconds"]
    parent = psutil.Process(orders["parent"])
    for look in itertools.count():
        now = time.monotonic()
        if child.poll() is not None:
            break
        if look % _SCAN_PAUSES == 0:
            tree.scan()
            _trim(Path(orders["log"]))
        peak = max(peak, tree.memory(orders["memory"]))
        if peak > orders["memory"]:
            return "memory", peak
        if not answered and Path(orders["ended"]).exists():
            answered, deadline = True, now + _EXIT_SECONDS
        if now > deadline:
            return (None if answered else "time"), peak
        if not _is_alive(parent):
            sys.exit(1)
        pause = min(_LONGEST_PAUSE, _SHORTEST_PAUSE + (now - started) / 20)
        time.sleep(min(pause, deadline - now))
    return None, peak


def _trim(log: Path) -> None:
    """A solution that prints in an endless loop must not fill the disk."""
    with contextlib.suppress(FileNotFoundError):
        if log.stat().st_size > _MOST_LOG_BYTES:
            os.truncate(log, _MOST_LOG_BYTES // 10)
            with log.open("a") as file:
                file.write("\n[the log grew too long, and a part was dropped here]\n")


def _largest_process() -> int:
    """The kernel's own high-water mark, which catches a spike between two samples."""
    if sys.platform != "linux":
        return 0
    import resource

    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    print(json.dumps(watch(json.load(sys.stdin))))
