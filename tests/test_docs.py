import json
import os
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import command_reference
from nerkit import Settings
from nerkit.settings.profile import Profile
from nerkit_tools.cli import main
from nerkit_tools.experiments.settings_paths import flattened
from nerkit_tools.grading.environment import find_environment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = command_reference.commands()
# These need other files or a tagger that learns.
RUN_ELSEWHERE = {
    "profiles.md": "grading/test_profiles.py",
    "ruling.md": "anonymize/test_files.py",
    "weekly.md": "experiments/test_docs.py",
}
RUN_BY_CI = ("scripts/install", "scripts/test", ".")
pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def command_of(words):
    return COMMANDS.get(" ".join(words[:2])) or COMMANDS[words[0]]


def flags(command):
    return {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}


def run(line):
    program, *words = shlex.split(line, comments=True) or ["."]
    if program == "cd":
        os.chdir(*words)
    elif program not in RUN_BY_CI and (words != ["grader-env"] or find_environment(Profile())):
        assert program == "nerkit" and words[0] != "download"
        cheap = ["--tagger", "dictionary"] if "--tagger" in flags(command_of(words)) else []
        result = CliRunner().invoke(main, [*words, *cheap], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"


@pages
def test_the_examples_run(page, tmp_path, monkeypatch):
    examples = [block for block in blocks(page) if block[0] in ("sh", "python")]
    if page.name in RUN_ELSEWHERE:
        assert page.name in (ROOT / "tests" / RUN_ELSEWHERE[page.name]).read_text("utf-8")
    elif examples:
        monkeypatch.chdir(tmp_path)
        Path("embeddings").mkdir()
        run("nerkit sample -o corpus.json")
        run("nerkit train corpus.json -o model")
        run("nerkit tag model corpus.json -o predicted.json")
        names = {}
        for language, code in examples:
            if language == "python":
                exec(code, names)
            else:
                for line in re.split(r"\n|&&", code.replace("\\\n", "")):
                    run(line)


@pages
def test_every_command_and_option_that_a_page_names_exists(page):
    inline = re.findall(r"`(nerkit [a-z][^`]*)`", page.read_text("utf-8"))
    code = "\n".join(code for language, code in blocks(page) if language != "python")
    for line in re.findall(r"\bnerkit ([a-z].*(?:\n +\[.*)*)", "\n".join([code, *inline])):
        if line.split() not in (["names"], ["codes"]):
            named = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", line.split("#")[0]))
            assert named <= {*flags(command_of(line.split())), "--help"}, line


def test_the_commands_page_is_current():
    assert command_reference.PAGE.read_text("utf-8") == command_reference.page(), (
        "run python tests/command_reference.py"
    )


def test_every_option_says_what_it_does():
    options = ((name, each) for name, command in COMMANDS.items() for each in command.params)
    assert not [
        (name, each.name)
        for name, each in options
        if isinstance(each, click.Option) and not each.help
    ]


def test_the_settings_page_gives_every_setting_with_its_default():
    page = ROOT / "docs/settings.md"
    rows = re.findall(r"^\| `([\w.]+)` \| `(.*?)` \|", page.read_text("utf-8"), re.M)
    defaults = flattened(Settings().as_dict())
    expected = {name: value for name, value in defaults.items() if not name.startswith("profile.")}
    assert {name: json.loads(value) for name, value in rows} == expected
    assert Settings().changed(**json.loads(dict(blocks(page))["json"])) != Settings()


def test_the_readme_lists_every_page():
    listed = re.findall(r"\(docs/([\w-]+\.md)\)", PAGES[0].read_text("utf-8").split("## Pages")[1])
    assert set(listed) == {page.name for page in PAGES[1:]}


@pages
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
