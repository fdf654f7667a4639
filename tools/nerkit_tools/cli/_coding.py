"""The options that the ``codes`` commands have in common."""

import functools
from collections.abc import Callable
from typing import Any, get_args

import click

from nerkit.settings.coding import StopWords
from nerkit_tools.cli._corpus import encoding_option
from nerkit_tools.cli._training import chosen_settings, seed_option, settings_option

Command = Callable[..., None]
FRACTION = click.FloatRange(0, 1)

texts_argument = click.argument("texts", metavar="TEXTS...", nargs=-1, required=True)
labels_option = click.option(
    "--labels", multiple=True, metavar="TSV", help="Lines of document and code. May be repeated."
)
codes_option = click.option(
    "--codes", metavar="TSV", help="The valid codes, each with any descriptions."
)
mentions_option = click.option(
    "--no-mentions", is_flag=True, help="Do not learn from the mentions in .ann files."
)
_COLUMNS = {
    "id_column": click.option(
        "--id-column", metavar="NAME", help="A table's column of documents' names."
    ),
    "text_columns": click.option(
        "--text-column",
        "text_columns",
        multiple=True,
        metavar="NAME",
        help="A table's column of texts. May be repeated.",
    ),
    "label_columns": click.option(
        "--label-column",
        "label_columns",
        multiple=True,
        metavar="NAME",
        help="A table's column of codes. May be repeated.",
    ),
    "separator": click.option(
        "--separator", metavar="MARK", help="What divides the codes of one cell. Default: ; or |."
    ),
    "encoding": encoding_option,
}
_GENERAL = ("settings_file", "minutes", "seed", "encoder", "embeddings")
_CODING = (
    *("model", "strategy", "threshold_rule", "threshold", "min_documents", "max_share"),
    *("stop_words", "window", "overlap"),
)
_SETTINGS = (
    click.option("--threshold", type=FRACTION, help="The least score, or fraction of the top one."),
    click.option("--min-documents", type=int, help="Leave out codes of fewer documents."),
    click.option("--max-share", type=float, help="Leave out codes of a greater share of them."),
    click.option(
        "--stop-words", type=click.Choice(get_args(StopWords)), help="Default: auto, by the texts."
    ),
    click.option("--window", type=int, help="Subwords in a transformer's window. Default: 200."),
    click.option("--overlap", type=int, help="Subwords that two windows share. Default: 50."),
    click.option("--minutes", type=float, help="The most time that one training may take."),
    click.option("--encoder", help="A pretrained encoder: a hub name, a folder or an archive."),
    click.option(
        "--embeddings", type=click.Path(exists=True), help="A folder of word vectors and encoders."
    ),
    seed_option,
    settings_option,
)


def layout_options(*unused: str) -> Callable[[Command], Command]:
    """Add the options on how tables are laid out; the command receives one ``layout``."""
    names = [name for name in _COLUMNS if name not in unused]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapper(**arguments: Any) -> None:
            from nerkit_tools.coding.columns import Layout

            layout = Layout(**{name: arguments.pop(name) for name in names})
            command(layout=layout, **arguments)

        for name in reversed(names):
            _COLUMNS[name](wrapper)
        return wrapper

    return decorate


def coding_options(command: Command) -> Command:
    """Add the options of training; the command receives them as one ``settings``."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        general = {name: arguments.pop(name) for name in _GENERAL}
        given = {name: arguments.pop(name, None) for name in _CODING}
        coding = {name: value for name, value in given.items() if value is not None}
        settings = chosen_settings(**general, coding=coding)
        if "threshold" in coding and settings.coding.threshold_rule == "tuned":
            if "threshold_rule" in coding:
                raise click.UsageError("a tuned threshold takes no --threshold")
            settings = settings.changed(coding={"threshold_rule": "absolute"})
        command(settings=settings, **arguments)

    for option in reversed(_SETTINGS):
        option(wrapper)
    return wrapper
