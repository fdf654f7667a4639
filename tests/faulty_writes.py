"""Run as a script in an empty folder: break a write at each of its steps, and say what is left.

It has a process of its own because it forks, which is not safe once TensorFlow has started.
"""

import itertools
import json
import os
import resource
import shutil
import signal
import sys
import zipfile
from pathlib import Path

import nerkit
from nerkit import files
from nerkit.model import Model, Summary
from nerkit.taggers.dictionary import DictionaryTagger
from nerkit_tools.history import History, ScoredText
from nerkit_tools.packing import pack

STEPS = {"open", "write", "close", "mkdir", "rename", "replace", "fsync", "rmdir", "execute"}


def write_model(age):
    tagger = DictionaryTagger({age: (age, 1.0), "filler" * 500: (age, 1.0)})
    Model(tagger, nerkit.Settings(), Summary(age)).save("out/model")


def read_model():
    model = nerkit.load("out/model")
    assert model.tagger.types == (model.summary.tagger,)
    return model.summary.tagger


def write_zip(age):
    Path("entry", age, "resources").mkdir(parents=True, exist_ok=True)
    Path("entry", age, "solution.py").touch()
    if not Path("entry", age, "resources", age).exists():
        Path("entry", age, "resources", age).write_bytes(os.urandom(4000))
    pack.pack("out/entry.zip", folder=Path("entry", age))


def read_zip():
    with zipfile.ZipFile("out/entry.zip") as archive:
        assert archive.testzip() is None
        return "new" if "resources/new" in archive.namelist() else "old"


def write_history(age):
    Path("out").mkdir(exist_ok=True)
    texts = [ScoredText(age, f"{age} {number} " * 3000, (), ()) for number in range(3)]
    History("out").record("submission", label=age, texts=texts, keep_zip=__file__)


def read_history():
    history = History("out")
    assert len(history.runs()) == len(history.submissions())
    for each in history.submissions():
        assert len(history.texts(each.run.id)) == 3
        assert each.zip.read_bytes() == Path(__file__).read_bytes()
    assert history.runs()[0].label == "old"
    return history.runs()[-1].label


def arm(fault, step):
    if fault == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (64 * 2**step,) * 2)
        return
    calls = itertools.count()

    def strike(frame, event, function):
        if event == "c_call" and function.__name__ in STEPS and next(calls) == step:
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise KeyboardInterrupt

    sys.setprofile(strike)


def finishes(write, fault, step):
    if (child := os.fork()) == 0:
        try:
            arm(fault, step)
            write("new")
            os._exit(0)
        except (KeyboardInterrupt, nerkit.NerkitError):
            os._exit(1)
        except OSError as error:
            os._exit(2 if ".nerkit-" in str(error.filename or ".nerkit-") else 1)
        finally:
            os._exit(2)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code != 2, f"{fault} at step {step} gave an error that does not name the output"
    return code == 0


def states(write, read, fault):
    for step in itertools.count():
        shutil.rmtree("out", ignore_errors=True)
        shutil.copytree("before", "out")
        done = finishes(write, fault, step)
        yield read()
        write("new")
        assert not [path for path in Path("out").rglob(".nerkit-*/**/*") if path.is_file()]
        if done:
            return


if __name__ == "__main__":
    kind, *options = sys.argv[1:]
    os.fsync = lambda descriptor: os.close(os.dup(descriptor))  # a step still, without the wait
    pack._refuse_broken = lambda *_: None  # it only reads, and takes a process each time
    if "no-exchange" in options:
        files._exchange = lambda *_: False
    write, read = globals()[f"write_{kind}"], globals()[f"read_{kind}"]
    for age in ("new", "old"):
        shutil.rmtree("out", ignore_errors=True)
        write(age)
    Path("out").rename("before")
    faults = ("kill", "interrupt", "full")
    print(json.dumps({fault: list(states(write, read, fault)) for fault in faults}))
