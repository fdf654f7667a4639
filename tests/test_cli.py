"""What holds for every command."""

import os
import signal
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit.encoder.sources import NOT_INSTALLED
from nerkit_tools.cli import main

NERKIT = [sys.executable, "-c", "from nerkit_tools.cli import main; main()"]
MODEL = Path(__file__).parent / "fixtures" / "dictionary-1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_install_hint_gives_the_extras_own_requirements():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    wanted = " ".join(f'"{each}"' for each in project["optional-dependencies"]["transformer"])
    assert NOT_INSTALLED.endswith(f"pip install {wanted}")


def test_a_files_name_cannot_steer_the_terminal():
    Path("a\x1b]0;b\n.json").write_text("[{")
    result = CliRunner().invoke(main, ["agreement", "a\x1b]0;b\n.json"])
    assert result.stderr.startswith("Error: a?]0;b .json")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_in_another_encoding_is_named():
    CliRunner().invoke(main, "init")
    Path("resources", os.fsdecode("имя.txt".encode("cp1251"))).touch()
    assert "'resources/\\udce8" in CliRunner().invoke(main, "pack -o a.zip").stderr


def test_a_terminal_without_cyrillic_gets_escapes():
    Path("text.txt").write_text("Я", "utf-8")
    latin = {**os.environ, "PYTHONIOENCODING": "latin-1"}
    assert b"\\u042f" in subprocess.check_output([*NERKIT, "tag", MODEL, "text.txt"], env=latin)


def test_a_terminated_command_removes_its_draft():
    Path("texts.jsonl").write_text("".join(f'{{"text": "{n} a b c"}}\n' for n in range(200_000)))
    with subprocess.Popen([*NERKIT, "tag", MODEL, "texts.jsonl", "-o", "out.jsonl"]) as process:
        while process.poll() is None and not list(Path().glob(".nerkit-*/new/*")):
            time.sleep(0.01)
        process.terminate()
    assert (process.returncode, list(Path().iterdir())) == (
        128 + signal.SIGTERM,
        [Path("texts.jsonl")],
    )


def test_the_sample_replaces_only_itself():
    for _ in range(2):
        assert CliRunner().invoke(main, "sample -o corpus.json").exit_code == 0
    Path("corpus.json").write_text('["A real text."]')
    assert "is not the sample" in CliRunner().invoke(main, "sample -o corpus.json").stderr
    assert Path("corpus.json").read_text() == '["A real text."]'
