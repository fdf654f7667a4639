import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit import Settings
from nerkit_tools.cli import main
from nerkit_tools.experiments.settings_paths import flattened

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_settings_page_gives_every_setting_with_its_default():
    rows = re.findall(
        r"^\| `([\w.]+)` \| `(.*?)` \|", (ROOT / "docs/settings.md").read_text("utf-8"), re.M
    )
    defaults = flattened(Settings().as_dict())
    expected = {name: value for name, value in defaults.items() if not name.startswith("profile.")}
    assert {name: json.loads(value) for name, value in rows} == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_train_and_the_taggers_page(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for command in ("sample -o corpus.json", "train corpus.json -o model --tagger dictionary"):
        result = CliRunner().invoke(main, command.split())
        assert result.exit_code == 0, result.output
    assert result.stdout == "model: dictionary\n"
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/taggers.md").read_text("utf-8"), re.S)[1],
        {},
    )
    assert "DATE" in capsys.readouterr().out
