"""The tests of what depends on PyTorch's or TensorFlow's version, in the grader's Python."""

import os
import subprocess
from pathlib import Path

import pytest

from nerkit.settings.profile import Profile
from nerkit_tools.grading.environment import find_environment

ROOT = Path(__file__).parents[1]
TESTS = ["tests/encoder", "tests/taggers", "tests/test_training.py"]


def test_the_librarys_tests_pass_on_the_graders_versions(tmp_path):
    python = find_environment(Profile())
    if python is None and os.environ.get("CI") != "true":
        pytest.skip("run nerkit grader-env first")
    # Beside the environment, which must hold only what the grader has.
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "--target", tmp_path, "pytest"], check=True
    )
    done = subprocess.run(
        [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *TESTS],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
