"""Run one ``nerkit`` command, and write down its memory and the time of the function behind it.

python -m nerkit_tools.benchmarks.timed_command FIGURES.json MODULE:FUNCTION ARGUMENT...

It imports little, since its own start-up is counted as the command's.
"""

import json
import pkgutil
import re
import resource
import sys
import time
from pathlib import Path
from types import GeneratorType
from typing import Any

from nerkit_tools.cli import main


def processor_seconds() -> float:
    """Of this process, and of the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _peak_megabytes() -> float:
    """Of the largest process. Our own ``ru_maxrss`` would begin at our parent's size."""
    (own,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return max(int(own), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) * 1024 / 1e6


def _time_calls(name: str, figures: dict[str, float]) -> None:
    """Commands import their work as they run, and so get the wrapper."""
    module, _, path = name.partition(":")
    inner, _, attribute = path.rpartition(".")
    owner = pkgutil.resolve_name(f"{module}:{inner}")
    function = getattr(owner, attribute)
    clocks = {"function_wall": time.perf_counter, "function_cpu": processor_seconds}

    def timed(*arguments: Any, **options: Any) -> Any:
        started = {key: clock() for key, clock in clocks.items()}
        result = function(*arguments, **options)
        result = list(result) if isinstance(result, GeneratorType) else result
        for key, clock in clocks.items():
            figures[key] = figures.get(key, 0) + clock() - started[key]
        return result

    setattr(owner, attribute, timed)


def _run(output: str, function: str, *arguments: str) -> None:
    figures: dict[str, float] = {}
    if function:
        _time_calls(function, figures)
    try:
        main(arguments, "nerkit")
    finally:
        Path(output).write_text(json.dumps({**figures, "megabytes": _peak_megabytes()}))


if __name__ == "__main__":
    _run(*sys.argv[1:])
