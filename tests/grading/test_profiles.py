import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit.settings import Settings
from nerkit_tools.cli import main
from nerkit_tools.packing.folder import init

REPOSITORY = Path(__file__).parents[2]
PAGE = (REPOSITORY / "docs/profiles.md").read_text("utf-8")
MEDDOCAN = REPOSITORY.parent / "shared/data/meddocan"


def test_the_page_lists_every_key():
    assert set(re.findall(r"^\| `(\w+)`", PAGE, re.M)) == set(Settings().as_dict()["profile"])


@pytest.mark.skipif(not MEDDOCAN.is_dir(), reason="needs the MEDDOCAN corpus")
def test_a_second_contest_needs_only_its_profile(tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.S))
    monkeypatch.chdir(tmp_path)
    init()
    Path("resources/settings.json").write_text(blocks["json"])
    Path("meddocan").symlink_to(MEDDOCAN)
    _, packing, checking = (shlex.split(line)[1:] for line in blocks["sh"].splitlines())
    assert CliRunner().invoke(main, packing).exit_code == 0
    figures = json.loads(CliRunner().invoke(main, [*checking, "--json"]).stdout)
    assert (figures["verdict"], figures["metric"]) == ("passed", "micro")
    assert figures["limits"] == {"size": 50e6, "seconds": 600, "memory": 8e9}
    assert figures["types"]["FECHAS"]["f1"] > 50
