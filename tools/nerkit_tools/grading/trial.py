"""One watched run of an unpacked zip, in a process that gets the test texts but no labels."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from nerkit.contest import MINUTES_VARIABLE
from nerkit.errors import UnavailableError
from nerkit.settings.profile import Profile
from nerkit_tools.grading.exam import Exam
from nerkit_tools.grading.rules import Problem

# The rest of the user's environment, with its tokens and caches, is not the grader's.
_PASSED_ON = ("LANG", "LC_", "LD_LIBRARY_PATH", "SYSTEMROOT", "OMP_", "MKL_", "OPENBLAS_", "DNNL_")


@dataclass(frozen=True)
class Trial:
    problem: Problem | None
    phases: dict[str, float]  # seconds
    peak_memory: int
    isolated: bool  # by the system, rather than by a guard inside Python
    leftovers: int
    predicted: list[Any]
    summary: dict[str, Any]


def run_trial(folder: Path, exam: Exam, python: Path, profile: Profile, log: Path) -> Trial:
    """Run the solution in ``folder``, whose parent is scratch space."""
    scratch = folder.parent
    corpus = [
        (document.text, {who: sorted(spans) for who, spans in document.annotations.items()})
        for document in exam.train
    ]
    task = {"train": corpus, "test": [document.text for document in exam.test]}
    (scratch / "task.json").write_text(json.dumps(task))
    (scratch / "events.jsonl").touch()
    (scratch / "home").mkdir()
    runner = Path(__file__).with_name("runner.py")
    seen = _watched(
        command=[str(python), "-I", "-u", str(runner), str(scratch)],
        folder=str(folder),
        variables=_variables(python, scratch / "home", profile),
        log=str(log),
        ended=str(scratch / "ended"),
        seconds=60 * profile.minutes,
        memory=1e9 * profile.memory_gb,
        parent=os.getpid(),
    )
    # A kill may have cut the last line short.
    events = [json.loads(line) for line in (scratch / "events.jsonl").read_text().split("\n")[:-1]]
    phases = {
        event["phase"]: following["at"] - event["at"]
        for event, following in pairwise([*events, {"at": seen["ended"]}])
        if "phase" in event
    }
    last = events[-1] if events else {}
    summary = last.get("summary")
    return Trial(
        _problem(seen, last, next(reversed(phases), "start-up"), profile),
        phases,
        seen["peak"],
        seen["isolated"],
        seen["leftovers"],
        last.get("predicted", []),
        summary if isinstance(summary, dict) else {},
    )


def _variables(python: Path, home: Path, profile: Profile) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), str(home)),
        "PATH": os.pathsep.join((str(python.parent), os.defpath)),
        "CUDA_VISIBLE_DEVICES": "",
        MINUTES_VARIABLE: str(profile.minutes),
    }


def _watched(**orders: Any) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "nerkit_tools.grading.watchdog"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as watchdog:
        try:
            answer, _ = watchdog.communicate(json.dumps(orders).encode())
        finally:
            watchdog.terminate()
            watchdog.wait()
    if watchdog.returncode:
        raise UnavailableError(f"the process that watches the zip ended with {watchdog.returncode}")
    return json.loads(answer)


def _problem(
    seen: dict[str, Any], last: dict[str, Any], phase: str, profile: Profile
) -> Problem | None:
    if seen["broken"] == "time":
        return Problem("time", f"still in {phase} at the limit of {profile.minutes:g} minutes")
    if seen["broken"] == "memory":
        used = f"{seen['peak'] / 1e9:.2f} GB"
        return Problem("memory", f"used {used} by {phase}; the limit is {profile.memory_gb:g} GB")
    if "rule" in last:
        return Problem(last["rule"], f"in {phase}: {last['message']}")
    if "predicted" in last:
        return None
    if (code := seen["code"] or 0) >= 0:
        return Problem("crash", f"in {phase}: the process exited with code {code} and no answer")
    hint = ", as when this machine runs out of memory" if code == -9 else ""
    return Problem("crash", f"in {phase}: the process died ({signal.strsignal(-code)}){hint}")
