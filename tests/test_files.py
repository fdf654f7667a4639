import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from nerkit import NerkitError
from nerkit.files import check_writable, replacing


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = tmp_path / "out.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_folder_is_replaced_whole(tmp_path):
    for name in ("old", "new"):
        with replacing(tmp_path / "model") as draft:
            draft.mkdir()
            (draft / name).touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["model", "new"]


@pytest.mark.parametrize("what", ["model", "model no-exchange", "zip", "history"])
def test_a_kill_ctrl_c_or_a_full_disk_at_any_step_leaves_the_old_or_the_new(tmp_path, what):
    script = Path(__file__).with_name("faulty_writes.py")
    done = subprocess.run(
        [sys.executable, script, *what.split()], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    for states in json.loads(done.stdout).values():
        assert [state for state, _ in itertools.groupby(states)] == ["old", "new"]


def test_a_write_in_progress_is_not_taken_for_a_leftover(tmp_path):
    with replacing(tmp_path / "slow") as slow:
        slow.write_text("slow")
        with replacing(tmp_path / "quick") as quick:
            quick.write_text("quick")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["quick", "slow"]


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out").touch(0o600)
    with replacing(tmp_path / "out") as draft:
        draft.write_text("new")
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        with replacing(pipe) as draft:
            draft.write_text("new")
        assert (reader.read(), pipe.is_fifo()) == ("new", True)


def test_a_place_that_cannot_be_written_is_named_before_the_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("file").touch()
    with pytest.raises(NotADirectoryError, match="file'"):
        check_writable("file/deep/model")
    with pytest.raises(NerkitError, match="name a place inside it"):
        check_writable(".")
