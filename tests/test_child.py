import logging
import os
import signal
import time

import pytest

from nerkit.child import Child, ChildError
from nerkit.clock import Deadline
from nerkit.errors import InputError


class Subject:
    released = False

    def echo(self, value):
        print("noise on stdout", flush=True)
        logging.getLogger("nerkit.subject").warning("heard %s", value)
        return value

    def wait(self):
        while not self.released:
            time.sleep(0.01)
        return "released"

    def refuse(self):
        raise InputError("bad input")

    def die(self):
        os.kill(os.getpid(), signal.SIGKILL)


@pytest.fixture
def child():
    started = Child("test_child:Subject")
    yield started
    started.close()


def test_results_logs_and_errors_come_back(child, caplog):
    child.call("echo", 5)
    assert child.result() == 5
    assert "heard 5" in caplog.text
    child.call("refuse")
    with pytest.raises(InputError, match="bad input"):
        child.result()


def test_an_attribute_changes_during_a_call(child):
    child.call("wait")
    child.set("released", True)
    assert child.result(Deadline.after(30)) == "released"


def test_a_kill_is_an_exception_every_time(child):
    for _ in range(2):
        child.call("die")
        with pytest.raises(ChildError, match="signal 9"):
            child.result()


def test_a_hang_ends_at_the_deadline(child):
    child.call("wait")
    child.call("echo", "x" * 1_000_000)
    with pytest.raises(ChildError, match="in time"):
        child.result(Deadline.after(0.3))
