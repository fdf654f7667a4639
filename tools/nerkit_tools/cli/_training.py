"""The options that every command which trains has in common."""

import functools
from collections.abc import Callable
from typing import Any, get_args

import click

from nerkit.settings import Settings, TaggerName
from nerkit.settings.labels import MergeMethod
from nerkit_tools.workspace import folder_settings

tagger_option = click.option(
    "--tagger",
    type=click.Choice(get_args(TaggerName)),
    help="The tagger. Default: best, or as in the settings.",
)
guidelines_option = click.option(
    "--no-guidelines", is_flag=True, help="Turn the contest's boundary rules off."
)
settings_option = click.option(
    "--settings",
    "settings_file",
    type=click.Path(exists=True, dir_okay=False),
    help="A settings file to use in place of the contest folder's resources/settings.json.",
)
merge_option = click.option(
    "--merge", type=click.Choice(get_args(MergeMethod)), help="How to merge labels."
)
seed_option = click.option("--seed", type=int, help="Seeds every random choice in training.")
_OPTIONS = (
    tagger_option,
    click.option("--minutes", type=float, help="The most time that one training may take."),
    click.option(
        "--embeddings",
        type=click.Path(exists=True),
        help="A folder of word2vec files and encoders, like the grader's, or one word2vec file.",
    ),
    click.option("--encoder", help="A pretrained encoder: a hub name, a folder or an archive."),
    merge_option,
    seed_option,
    guidelines_option,
    settings_option,
)


def chosen_settings(
    settings_file: str | None = None,
    no_guidelines: bool = False,
    merge: str | None = None,
    **options: Any,
) -> Settings:
    """The folder's or the named file's settings, overridden by the options that were given."""
    settings = folder_settings()
    if settings_file:
        named = Settings.read(settings_file)
        settings = named.changed(include=named.include or settings.include)
    options["merge"] = merge and {"method": merge}
    settings = settings.changed(
        **{key: value for key, value in options.items() if value is not None}
    )
    return settings.without_guidelines() if no_guidelines else settings


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``train``'s options to a command, which receives them as one ``settings``."""
    names = ("tagger", "minutes", "embeddings", "encoder", "merge", "seed")

    @functools.wraps(command)
    def wrapper(settings_file: str | None, no_guidelines: bool, **arguments: Any) -> None:
        options = {name: arguments.pop(name) for name in names}
        command(settings=chosen_settings(settings_file, no_guidelines, **options), **arguments)

    for option in reversed(_OPTIONS):
        option(wrapper)
    return wrapper
