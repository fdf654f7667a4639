import dataclasses
import json
import os
import signal
import socket
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner

from nerkit.documents import fingerprint
from nerkit.errors import InputError
from nerkit.formats import write_corpus
from nerkit_tools.cli import main
from nerkit_tools.grading.check import check
from nerkit_tools.grading.exam import Exam
from nerkit_tools.history import History
from toy_zips import FIRST_WORD, NAMES, NOTHING, TEST, TRAIN, checked, rules, toy_zip

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process control")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "моя работа.zip"


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_run_is_scored_timed_logged_and_recorded(path):
    train = """
        assert type(corpus[0]) is tuple and corpus[0][1] == {"gold": {(0, 4, "PERSON")}}
        print("limit", os.environ["NERKIT_MINUTES"])
        time.sleep(0.3)
    """
    verdict = checked(
        toy_zip(path, train=train, predict=FIRST_WORD + "[:5] + [set()] * 5"), minutes=2
    )
    assert verdict.status == "passed"
    assert verdict.score.value == pytest.approx(200 * 5 / 15)
    assert list(verdict.phases) == ["import", "train", "predict"]
    assert verdict.phases["train"] >= 0.3 > verdict.phases["predict"]
    assert verdict.log.read_text() == "limit 2\n"
    assert History(path.parent).run(verdict.run).score == verdict.score


def test_the_solution_gets_no_test_labels_and_none_of_the_users_variables(path, monkeypatch):
    monkeypatch.setenv("PRIVATE_NOTE", "1")
    predict = f"""
        assert "PRIVATE_NOTE" not in os.environ
        print(open(os.path.join(sys.argv[1], "task.json")).read())
        {NOTHING}
    """
    task = json.loads(checked(toy_zip(path, predict=predict)).log.read_text())
    assert task.pop("test") == [document.text for document in TEST]
    assert [text for text, _ in task.pop("train")] == [document.text for document in TRAIN]
    assert not task


@pytest.mark.parametrize(
    ("code", "rule", "words"),
    [
        ({"top": "1 / 0"}, "crash", "in import: ZeroDivisionError"),
        ({"train": "sys.exit(0)"}, "crash", "in train: SystemExit"),
        ({"train": "input()"}, "crash", "in train: EOFError"),
        ({"predict": "os._exit(0)"}, "crash", "in predict: the process exited"),
        ({"train": "import ctypes; ctypes.string_at(0)"}, "crash", "Segmentation"),
        ({"train": "bytearray(2**60)"}, "memory", "MemoryError"),
        ({"predict": "return None"}, "output", "a list"),
        ({"predict": "return [set()]"}, "output", "1 sets for 10 texts"),
        ({"predict": "return [[] for _ in news]"}, "output", "text 1: expected a set"),
        ({"predict": "return [{(0.0, 1, 'DATE')}] * 10"}, "output", "(0.0, 1, 'DATE')"),
        ({"predict": "return [{(0, 999, 'DATE')}] * 10"}, "output", "outside the text"),
        ({"predict": "return [{(0, 4, 'PER')}] * 10"}, "output", "'PER'"),
    ],
)
def test_each_failure_gets_its_verdict(path, code, rule, words):
    verdict = checked(toy_zip(path, **code))
    assert (verdict.status, rules(verdict), verdict.score) == ("failed", [rule], None)
    assert words in verdict.problems[0].message


def test_a_hang_is_stopped_at_the_limit(path):
    hang = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(60)"
    verdict = checked(toy_zip(path, predict=hang), minutes=0.02)
    assert rules(verdict) == ["time"]
    assert "in predict" in verdict.problems[0].message
    assert verdict.seconds < 5


def test_a_flood_of_output_is_cut_and_its_end_kept(path):
    train = "print('x' * 25_000_000); time.sleep(0.8); print('the end')"
    log = checked(toy_zip(path, train=train)).log.read_text()
    assert len(log) < 3_000_000
    assert log.endswith("the end\n")


def test_memory_is_summed_over_the_process_tree(path):
    hog = "import time; held = b'x' * 70_000_000; time.sleep(60)"
    train = f"""
        children = [subprocess.Popen([sys.executable, "-c", {hog!r}]) for _ in range(3)]
        time.sleep(60)
    """
    verdict = checked(toy_zip(path, train=train), memory_gb=0.15, minutes=0.3)
    assert rules(verdict) == ["memory"]


@linux_only
def test_pages_that_forks_share_count_once(path):
    train = """
        held = b"x" * 100_000_000
        for _ in range(3):
            if os.fork() == 0:
                time.sleep(0.9)
                os._exit(0)
        for _ in range(3):
            os.wait()
    """
    verdict = checked(toy_zip(path, train=train), memory_gb=0.2)
    assert verdict.status == "passed"
    assert 1e8 < verdict.peak_memory < 2e8


@linux_only
def test_a_spike_between_samples_is_seen(path):
    assert rules(checked(toy_zip(path, train="b'x' * 80_000_000"), memory_gb=0.07)) == ["memory"]


@linux_only
def test_a_daemon_left_behind_is_stopped_and_reported(path):
    train = """
        if os.fork() == 0:
            os.setsid()
            if os.fork() == 0:
                print(os.getpid())
                time.sleep(60)
            os._exit(0)
    """
    verdict = checked(toy_zip(path, train=train))
    assert verdict.status == "passed"
    assert "left processes running (1)" in verdict.warnings[0]
    assert gone(int(verdict.log.read_text()))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_ending_the_check_ends_the_solution(path, ending):
    told = path.with_name("pid")
    toy_zip(path, train=f"open({str(told)!r}, 'w').write(str(os.getpid())); time.sleep(60)")
    script = (
        "import pathlib, signal, sys, toy_zips;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "toy_zips.checked(pathlib.Path(sys.argv[1]))"
    )
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "TMPDIR": str(path.parent)}
    with subprocess.Popen([sys.executable, "-c", script, path], env=variables) as process:
        wait_for(lambda: told.exists() and told.read_text())
        process.send_signal(ending)
    wait_for(lambda: gone(int(told.read_text())))


def test_the_solution_cannot_reach_a_server_of_the_test(path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.socket().connect({server.getsockname()})"
        verdict = checked(toy_zip(path, train=connect))
        assert rules(verdict) == ["crash"]
        # The guard of systems that have no network namespaces.
        guard = "import sys, nerkit_tools.grading.runner as r; sys.addaudithook(r.refuse_network)"
        done = subprocess.run([sys.executable, "-c", f"{guard}; {connect}"], capture_output=True)
        assert b"the grader has no network" in done.stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_embeddings_are_reachable_and_survive_the_clean_up(path):
    encoder = path.parent / "embeddings" / "ruBert-base"
    encoder.mkdir(parents=True)
    (encoder / "vocab.txt").write_text("word")
    toy_zip(path, train="assert open('ruBert-base/vocab.txt').read() == 'word'")
    assert checked(path, embeddings=encoder.parent).ok
    assert (encoder / "vocab.txt").exists()


def test_a_fallback_is_not_verified_but_is_scored(path, monkeypatch):
    summary = {"tagger": "bilstm-crf", "encoder": None, "fallbacks": ["no encoder\x1b[2J"]}
    toy_zip(path, methods=f"def nerkit_summary(self): return {summary!r}")
    monkeypatch.chdir(path.parent)
    write_corpus(TRAIN, "train.json")
    arguments = ["check", path.name, "--train", "train.json", "--python", sys.executable]
    result = CliRunner().invoke(main, [*arguments, "--memory", "2GiB"], color=True)
    assert result.exit_code == 1
    for words in ("score 100.0", "bilstm-crf", "2.15 GB", "not the grader's", "verdict: not verif"):
        assert words in result.stdout
    assert "\x1b" not in result.output
    figures = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert (figures["verdict"], figures["score"]) == ("not verified", 100)


@pytest.mark.parametrize(
    "resource",
    [
        {"resources/include/corpora/a.json": json.dumps([[TEST[3].text.upper(), {}]])},
        {"resources/include/model/texts.json": json.dumps([fingerprint(TEST[3].text)])},
    ],
)
def test_texts_that_the_zip_has_seen_are_not_scored(path, resource):
    with pytest.raises(InputError, match=NAMES[3]):
        checked(toy_zip(path, resource))


@pytest.mark.parametrize("test", [None, TRAIN, TEST + TRAIN[:2]])
def test_no_text_is_both_trained_and_scored_on(test):
    exam = Exam.of(TRAIN + TRAIN, test)
    trained, scored = ({each.text for each in part} for part in (exam.train, exam.test))
    assert trained and scored and not trained & scored
    assert trained | scored == {each.text for each in TRAIN + (test or [])}


def test_a_type_that_a_text_was_not_annotated_for_is_not_scored(tmp_path):
    both = "return [{(0, text.index(' '), 'PERSON'), (0, 1, 'DATE')} for text in news]"
    test = [dataclasses.replace(document, types=frozenset({"PERSON"})) for document in TEST]
    path = toy_zip(tmp_path / "a.zip", predict=both)
    assert check(path, TRAIN, test, history=History(tmp_path)).score.value == 100
