import os
import sys

import pytest

from nerkit.errors import UnavailableError
from nerkit.settings.profile import Profile
from nerkit_tools.grading.check import check
from nerkit_tools.grading.environment import CACHE_VARIABLE, build_environment, find_environment
from nerkit_tools.grading.interpreter import choose_interpreter
from nerkit_tools.history import History
from nerkit_tools.packing.folder import zip_settings
from nerkit_tools.packing.pack import pack
from nerkit_tools.sample import sample_corpus
from toy_zips import TEST, TRAIN, checked, rules, toy_zip

# A mock of conda. The "python" that it makes notes its arguments, and fails when told to.
CONDA = """#!/bin/sh
mkdir -p "$4/bin"
printf '#!/bin/sh\\necho "$@" >> "$NERKIT_CACHE/calls"\\nexit $PIP_EXIT\\n' > "$4/bin/python"
chmod +x "$4/bin/python"
"""


@pytest.fixture
def grader():
    python = find_environment(Profile())
    if python is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("the grader's environment is missing; run `nerkit grader-env`")
    return python


def test_a_broken_build_is_not_found_and_a_finished_one_is_not_repeated(tmp_path, monkeypatch):
    (tmp_path / "micromamba").write_text(CONDA)
    (tmp_path / "micromamba").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.defpath}")
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setenv("PIP_EXIT", "1")
    with pytest.raises(UnavailableError, match="could not install the packages"):
        build_environment(Profile())
    assert find_environment(Profile()) is None

    monkeypatch.setenv("PIP_EXIT", "0")
    assert (
        build_environment(Profile()) == build_environment(Profile()) == find_environment(Profile())
    )
    _, free, forced = (tmp_path / "calls").read_text().splitlines()
    assert "tensorflow==2.6.0" in free and "numpy" not in free
    assert forced.endswith("--no-deps numpy==1.21.2 protobuf<3.21")
    assert find_environment(Profile(python="3.9")) is None


def test_without_conda_or_a_working_python_the_cause_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    with pytest.raises(UnavailableError, match="micromamba, mamba or conda"):
        build_environment(Profile())
    with pytest.raises(UnavailableError, match="not a working Python"):
        choose_interpreter(Profile(), tmp_path / "python")
    fallback = choose_interpreter(Profile())
    assert str(fallback.path) == sys.executable
    assert fallback.differences[0].startswith("Python 3.1")


def test_a_packed_zip_runs_in_the_graders_environment(grader, tmp_path):
    settings = zip_settings(tmp_path).changed(tagger="dictionary")
    path = pack(tmp_path / "a.zip", settings, folder=tmp_path)
    verdict = check(path, sample_corpus()[:12] + TRAIN, TEST, history=History(tmp_path))
    assert (verdict.problems, verdict.warnings, verdict.tagger) == ([], [], "dictionary")
    assert (verdict.interpreter.path, verdict.interpreter.differences) == (grader, ())
    assert verdict.score.types["PERSON"].recall == 100


def test_the_graders_own_python_judges_the_code(grader, tmp_path):
    path = toy_zip(tmp_path / "a.zip", top="@[staticmethod][0]\ndef new_in_python_39(): pass")
    assert rules(checked(path, python=None)) == ["syntax"]
    assert rules(checked(toy_zip(path, top="names: list[str] = []"), python=None)) == ["crash"]
