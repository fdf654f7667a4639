"""Settings as the grader needs them: without paths that exist only on the user's machine."""

import logging
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from nerkit.errors import InputError
from nerkit.settings import Settings
from nerkit.settings.profile import Profile

log = logging.getLogger(__name__)


def portable_settings(settings: Settings, files: Collection[str]) -> Settings:
    """``files`` are the names in the zip, which a path may also point to."""
    profile = settings.profile
    if settings.minutes is not None and settings.minutes > profile.minutes:
        raise InputError(
            f"minutes is {settings.minutes:g}, but the contest allows {profile.minutes:g}"
        )
    paths = {}
    for name in ("embeddings", "encoder"):
        if (local := getattr(settings, name)) is None:
            continue
        paths[name] = _on_grader(local, profile, files)
        if paths[name] is None and (name == "encoder" or Path(local).is_file()):
            raise InputError(
                f"the setting {name} is {local!r}, which the grader cannot reach; remove it, or "
                f"name one of the grader's models or a path under {profile.embeddings}"
            )
        if paths[name] != local:
            there = paths[name] or profile.embeddings
            log.warning("the grader has no %r, so the zip takes its %s from %s", local, name, there)
    return settings.changed(include=None, **paths)


def _on_grader(local: str, profile: Profile, files: Collection[str]) -> str | None:
    path = PurePosixPath(Path(local).as_posix())
    packed = any(PurePosixPath(file).is_relative_to(path) for file in files if path.parts)
    if packed or path.is_relative_to(profile.embeddings):
        return local
    # The grader's models are reachable from its working directory by their names.
    return path.name if path.name in profile.reserved_names else None
