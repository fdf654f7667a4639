"""What a command loads, which decides how soon it answers, and what that puts on the screen."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from nerkit.formats import write_corpus
from nerkit_tools.sample import sample_corpus, sample_gold

FRAMEWORKS = {"tensorflow", "keras", "torch", "transformers", "sklearn", "gensim", "nltk"}
SLOW = FRAMEWORKS | {"numpy", "scipy", "optuna", "joblib", "rich", "jinja2"}
PROGRAM = """
import json, sys
from nerkit_tools.cli import main
for line in sys.argv[1:]:
    main(line.split(), standalone_mode=False)
print(json.dumps([name for name in sys.modules if "." not in name]))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(sample_gold()[:10], "gold.json")
    write_corpus(sample_corpus()[:10], "annotators.json")


def run(*lines):
    """The packages that these commands load in a fresh process, and their stderr."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *lines], capture_output=True, text=True, env=variables
    )
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout.splitlines()[-1])), done.stderr


def test_help_and_score_load_no_slow_library():
    # Listing the commands imports the module of each.
    loaded, _ = run("--help", "score gold.json gold.json")
    assert "click" in loaded
    assert not loaded & SLOW


def test_merging_for_a_score_loads_no_framework():
    loaded, _ = run("score annotators.json gold.json")
    assert "numpy" in loaded
    assert not loaded & FRAMEWORKS


def test_tensorflow_starts_in_silence_and_is_not_needed_to_tag():
    Path("brief.json").write_text('{"tagger": "bilstm-crf", "bilstm": {"epochs": 1, "hidden": 4}}')
    Path("a.vec").write_text("в 1 0\nна 0 1\n", "utf-8")
    loaded, said = run("train gold.json -o model --settings brief.json --embeddings a.vec")
    assert "tensorflow" in loaded
    assert [line for line in said.splitlines() if "bilstm-crf" not in line] == []
    assert not run("tag model gold.json -o tagged.json")[0] & FRAMEWORKS
