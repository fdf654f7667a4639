"""The Python that a zip is run with, and how it differs from the grader's."""

import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from nerkit.errors import UnavailableError
from nerkit.files import PathLike
from nerkit.settings.profile import Profile
from nerkit_tools.grading.environment import find_environment, python_version, requirements


@dataclass(frozen=True)
class Interpreter:
    path: Path
    version: str
    same_syntax: bool  # it is the profile's Python up to the patch number
    differences: tuple[str, ...]  # from the profile's versions
    modules: frozenset[str]  # known only of the built environment, which holds nothing extra

    def syntax_errors(self, path: Path, files: dict[str, int]) -> dict[str, tuple[int | None, str]]:
        """``files`` gives each name's offset in the zip: Pythons differ in decoding names."""
        return _probe(self.path, ["syntax", str(path), files])


def choose_interpreter(profile: Profile, python: PathLike | None = None) -> Interpreter:
    """The named Python, else the one that ``grader-env`` built, else the one running."""
    built = find_environment(profile)
    named = str(python or built or sys.executable)
    # Not resolved: a virtual environment's Python is a link, and following it leaves the packages.
    path = Path(shutil.which(named) or named).absolute()
    pins = requirements(profile.packages)
    found = _probe(path, ["describe", *(pin.name for pin in pins)])
    version = found["version"]
    differences = [] if version in SpecifierSet(f"=={profile.python}.*") else [f"Python {version}"]
    for pin in pins:
        number = found["packages"].get(pin.name)
        if number is None or not pin.specifier.contains(number, prereleases=True):
            differences.append(f"{pin.name} {number or 'missing'}")
    same_syntax = tuple(map(int, version.split(".")[:2])) == python_version(profile)[:2]
    modules = frozenset(found["modules"] if path == built else ())
    return Interpreter(path, version, same_syntax, tuple(differences), modules)


def _probe(python: Path, arguments: list[Any]) -> Any:
    command = [str(python), "-I", str(Path(__file__).with_name("probe.py"))]
    try:
        done = subprocess.run(
            command, input=json.dumps(arguments).encode(), capture_output=True, timeout=120
        )
        return json.loads(done.stdout)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        raise UnavailableError(
            f"{python} is not a working Python of version 3.8 or later"
        ) from None
