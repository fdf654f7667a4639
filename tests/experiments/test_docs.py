"""The commands and code on the pages."""

import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit.training import train
from nerkit_tools.cli import main
from nerkit_tools.experiments.cv import cross_validate
from nerkit_tools.experiments.tuning import tune
from nerkit_tools.history import History
from toy_trainers import best_at_half_dropout

DOCS = Path(__file__).resolve().parents[2] / "docs"


def stand_in(documents, settings):
    return (train if settings.tagger == "dictionary" else best_at_half_dropout)(documents, settings)


def blocks(page, language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S))


@pytest.mark.parametrize("real", [False, True], ids=["stand-in tagger", "real tagger"])
def test_two_contest_weeks(tmp_path, monkeypatch, real):
    if real and not os.environ.get("NERKIT_SLOW_TESTS"):
        pytest.skip("trains 13 networks; set NERKIT_SLOW_TESTS=1")
    script = blocks("weekly.md", "sh")
    if not real:
        for function in (cross_validate, tune):
            monkeypatch.setitem(function.__kwdefaults__, "trainer", stand_in)
        script = script.replace("submit --tagger bilstm-crf", "submit --tagger dictionary")
    monkeypatch.chdir(tmp_path)
    printed = {}
    for line in script.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            os.chdir(*arguments)
            continue
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert (program, result.exit_code) == ("nerkit", 0), f"{line}\n{result.output}"
        printed[" ".join(arguments)] = result.stdout
        if number := re.search(r"# run (\d+)", line):
            assert History().runs()[-1].id == int(number[1])
    assert "B is better than A" in printed["compare 1 2"]
    assert "on 30 texts" in printed["compare 2 4"]
    uploads = History().submissions()
    assert [(bool(each.uploaded), each.server_score) for each in uploads] == [
        (True, 61.5),
        (True, None),
    ]
    assert "61.5" in Path("week2.html").read_text("utf-8")
