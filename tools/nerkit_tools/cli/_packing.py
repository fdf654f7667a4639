"""The options of the commands that make a zip."""

from collections.abc import Callable
from typing import Any

import click

from nerkit.settings import SETTINGS_FILE, Settings
from nerkit_tools.cli._training import (
    chosen_settings,
    guidelines_option,
    merge_option,
    seed_option,
    settings_option,
    tagger_option,
)
from nerkit_tools.workspace import is_contest_folder

_OPTIONS = (
    tagger_option,
    merge_option,
    seed_option,
    guidelines_option,
    settings_option,
    click.option(
        "--include",
        multiple=True,
        type=click.Path(exists=True),
        help="A word list (.txt), a corpus or a saved bilstm-crf model for training to start from.",
    ),
)


def packing_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def packed_settings(options: dict[str, Any], minutes: float | None = None) -> Settings:
    """As ``chosen_settings``; outside a contest folder, it starts from the project's own zip."""
    from nerkit_tools.packing.folder import template_folder

    default = None if is_contest_folder() else str(template_folder() / SETTINGS_FILE)
    chosen = {name: options[name] for name in ("tagger", "merge", "seed", "no_guidelines")}
    return chosen_settings(options["settings_file"] or default, minutes=minutes, **chosen)
