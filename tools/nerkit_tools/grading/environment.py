"""Build the grader's Python and packages in the user's cache, and find them again."""

import hashlib
import json
import logging
import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock
from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version
from platformdirs import user_cache_path

from nerkit.errors import InputError, UnavailableError
from nerkit.settings.profile import Profile

log = logging.getLogger(__name__)
CACHE_VARIABLE = "NERKIT_CACHE"
_FINISHED = ".nerkit-finished"  # written last, so that a broken build is never found


def requirements(pins: tuple[str, ...]) -> list[Requirement]:
    try:
        return [Requirement(pin) for pin in pins]
    except InvalidRequirement as error:
        cause = " ".join(str(error).split())
        raise InputError(f"the profile's packages must look like numpy==1.21.2: {cause}") from None


def python_version(profile: Profile) -> tuple[int, ...]:
    try:
        release = Version(profile.python).release
    except InvalidVersion:
        release = ()
    if len(release) < 2 or release[:2] < (3, 8):
        raise InputError(f"profile.python must be a version from 3.8 on, got {profile.python!r}")
    return release


def environment_folder(profile: Profile) -> Path:
    """Each set of versions has its own folder, so two contests never share one."""
    wanted = [python_version(profile), sorted(profile.packages), sorted(profile.forced_packages)]
    key = hashlib.sha256(json.dumps(wanted).encode()).hexdigest()[:8]
    cache = Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("nerkit"))
    return cache.absolute() / f"grader-{key}"


def find_environment(profile: Profile) -> Path | None:
    """The Python of the profile's environment, if it was built to the end."""
    folder = environment_folder(profile)
    return _python(folder) if (folder / _FINISHED).is_file() and _python(folder).exists() else None


def build_environment(profile: Profile, *, rebuild: bool = False) -> Path:
    """Return the environment's Python, building it first unless that is already done."""
    folder = environment_folder(profile)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if rebuild or not find_environment(profile):
            steps = _steps(profile, folder)
            (folder / _FINISHED).unlink(missing_ok=True)
            if folder.exists():
                shutil.rmtree(folder)
            _run(steps, folder.with_suffix(".log"))
            (folder / _FINISHED).touch()
    return _python(folder)


def _python(folder: Path) -> Path:
    return folder / ("python.exe" if os.name == "nt" else "bin/python")


def _steps(profile: Profile, folder: Path) -> dict[str, list[str]]:
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        raise UnavailableError(
            f"fetching Python {profile.python} needs micromamba, mamba or conda on the PATH; "
            "install one, or give check an environment of your own with --python"
        )
    forced = {pin.name for pin in requirements(profile.forced_packages)}
    free = [str(pin) for pin in requirements(profile.packages) if pin.name not in forced]
    pip = [str(_python(folder)), "-I", "-m", "pip", "install", "--no-input"]
    create = [conda, "create", "--yes", "--prefix", str(folder), "--override-channels"]
    steps = {
        f"Python {profile.python}": [
            *create,
            "-c",
            "conda-forge",
            f"python={profile.python}",
            "pip",
        ]
    }
    if free:
        steps["the packages, which takes some minutes"] = [*pip, *free]
    if forced:
        steps[", ".join(profile.forced_packages)] = [*pip, "--no-deps", *profile.forced_packages]
    return steps


def _run(steps: dict[str, list[str]], log_file: Path) -> None:
    with log_file.open("wb") as output:
        for name, command in steps.items():
            log.info("installing %s", name)
            done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            if done.returncode:
                raise UnavailableError(f"could not install {name}; see {log_file}")
