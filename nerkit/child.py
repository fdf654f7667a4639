"""An object that lives in a child process, so that its crash is only an exception here."""

from __future__ import annotations

import contextlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
import weakref
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from nerkit.clock import Deadline
from nerkit.errors import NerkitError

_ENTRY = (
    "import sys; sys.path[:] = sys.argv[2:]; from nerkit.child import serve; serve(sys.argv[1])"
)


class ChildError(NerkitError):
    """The child process died, hung, or failed in a way that it did not expect."""


class Child:
    """``call`` starts a method and ``result`` waits for it, so that both processes can work."""

    def __init__(self, factory: str) -> None:
        """``factory`` is ``module:name`` of what makes the object."""
        self._process = subprocess.Popen(
            [sys.executable, "-c", _ENTRY, factory, str(Path(__file__).parents[1]), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._answers: queue.Queue[tuple[str, Any]] = queue.Queue()
        self._requests: queue.Queue[Any] = queue.Queue()
        # Threads do the piping, since a write to a child that hangs would never return.
        for work, pipe, messages in (
            (_listen, self._process.stdout, self._answers),
            (_speak, self._process.stdin, self._requests),
        ):
            threading.Thread(target=work, args=(pipe, messages), daemon=True).start()
        self.close = weakref.finalize(self, _stop, self._process, self._requests)

    def call(self, method: str, *arguments: Any) -> None:
        self._requests.put(pickle.dumps(("call", method, arguments)))

    def set(self, attribute: str, value: Any) -> None:
        """Change an attribute at once, even while a call is running."""
        self._requests.put(pickle.dumps(("set", attribute, value)))

    def result(self, deadline: Deadline | None = None) -> Any:
        try:
            kind, value = self._answers.get(timeout=max(deadline.left, 0) if deadline else None)
        except queue.Empty:
            self.close()
            raise ChildError("its process did not answer in time") from None
        if kind == "result":
            return value
        if kind == "error":
            raise value
        self._answers.put((kind, value))
        code = self._process.wait()
        cause = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        raise ChildError(f"its process died ({cause})")


def _stop(process: subprocess.Popen, requests: queue.Queue) -> None:
    process.kill()
    process.wait()
    requests.put(None)


def _speak(pipe: IO[bytes], requests: queue.Queue) -> None:
    with contextlib.suppress(OSError), pipe:
        for request in iter(requests.get, None):
            pipe.write(request)
            pipe.flush()


def _listen(pipe: IO[bytes], answers: queue.Queue) -> None:
    with contextlib.suppress(EOFError, pickle.UnpicklingError), pipe:
        while True:
            kind, value = pickle.load(pipe)
            if kind == "log":
                logging.getLogger(value[0]).log(value[1], "%s", value[2])
            else:
                answers.put((kind, value))
    answers.put(("gone", None))


def serve(factory: str) -> None:
    """The child's side."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    with contextlib.suppress(OSError):  # short of memory, Linux should kill this process first
        Path("/proc/self/oom_score_adj").write_text("1000")
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not enter the pipe

    def send(kind: str, value: Any) -> None:
        pipe.write(pickle.dumps((kind, value)))
        pipe.flush()

    class Forwarder(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            send("log", (record.name, record.levelno, record.getMessage()))

    logger = logging.getLogger("nerkit")
    logger.handlers, logger.propagate = [Forwarder()], False
    logger.setLevel(logging.INFO)

    module, name = factory.split(":")
    try:
        target = getattr(import_module(module), name)()
    except NerkitError as error:  # a package is missing
        send("error", error)
        return
    calls: queue.Queue[tuple[str, Any]] = queue.Queue()
    threading.Thread(target=_take_requests, args=(target, calls), daemon=True).start()
    while True:
        method, arguments = calls.get()
        try:
            send("result", getattr(target, method)(*arguments))
        except (NerkitError, OSError) as error:
            send("error", error)
        except Exception as error:
            traceback.print_exc()
            send("error", ChildError(f"{error!r:.200}"))


def _take_requests(target: Any, calls: queue.Queue) -> None:
    try:
        while True:
            kind, name, value = pickle.load(sys.stdin.buffer)
            if kind == "set":
                setattr(target, name, value)
            else:
                calls.put((name, value))
    finally:
        os._exit(0)  # the parent is gone
