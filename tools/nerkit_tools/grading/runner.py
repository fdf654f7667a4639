"""Run by the grader's Python, with its standard library only: import, train and predict.

The one argument is a folder with ``task.json``. Each step appends a line to its ``events.jsonl``.
"""

import faulthandler
import json
import numbers
import socket
import sys
import time
import traceback
from pathlib import Path
from typing import Any


class BadOutput(Exception):
    pass


def plain_output(output: Any, texts: int) -> Any:
    """The predictions as JSON. Only this side of the process boundary can see their types."""
    if not isinstance(output, list):
        raise BadOutput(f"predict must return a list, got {type(output).__name__}")
    if len(output) != texts:
        raise BadOutput(f"predict returned {len(output)} sets for {texts} texts")
    for number, entities in enumerate(output, 1):
        if not isinstance(entities, (set, frozenset)):
            raise BadOutput(f"text {number}: expected a set, got {type(entities).__name__}")
        for entity in entities:
            if not (
                isinstance(entity, tuple)
                and len(entity) == 3
                and all(isinstance(at, numbers.Integral) for at in entity[:2])
                and isinstance(entity[2], str)
            ):
                raise BadOutput(f"text {number}: expected (start, end, type), got {entity!r:.80}")
    return [sorted([int(start), int(end), kind] for start, end, kind in found) for found in output]


def refuse_network(event: str, arguments: Any) -> None:
    """An audit hook, for systems that cannot take the network away from a process."""
    sending = event in ("socket.connect", "socket.sendto", "socket.sendmsg")
    if event in ("socket.getaddrinfo", "socket.gethostbyname") or (
        sending and arguments[0].family in (socket.AF_INET, socket.AF_INET6)
    ):
        raise OSError("the grader has no network")


def report(folder: Path, **event: Any) -> None:
    with (folder / "events.jsonl").open("a") as events:
        events.write(json.dumps({"at": time.time(), **event}, default=str) + "\n")


def run(folder: Path) -> None:
    task = json.loads((folder / "task.json").read_bytes())
    corpus = [
        (text, {who: set(map(tuple, spans)) for who, spans in labels.items()})
        for text, labels in task["train"]
    ]
    sys.path.insert(0, str(Path.cwd()))
    report(folder, phase="import")
    solution = __import__("solution").Solution()
    report(folder, phase="train")
    solution.train(corpus)
    report(folder, phase="predict")
    output = solution.predict(list(task["test"]))
    predicted = plain_output(output, len(task["test"]))
    summary = solution.nerkit_summary() if hasattr(type(solution), "nerkit_summary") else None
    report(folder, predicted=predicted, summary=summary)


def main(folder: Path, guard: bool) -> None:
    faulthandler.enable()
    if guard:
        sys.addaudithook(refuse_network)
    try:
        run(folder)
    except BadOutput as error:
        report(folder, rule="output", message=str(error))
    except BaseException as error:
        traceback.print_exc()
        rule = "memory" if isinstance(error, MemoryError) else "crash"
        report(folder, rule=rule, message=f"{type(error).__name__}: {error}"[:300])
    (folder / "ended").touch()


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--guard" in sys.argv)
