"""``nerkit tune``"""

import dataclasses
from pathlib import Path
from typing import Any

import click

from nerkit.settings import SETTINGS_FILE, Settings
from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._output import json_option, print_json, print_table
from nerkit_tools.cli._parallel import parallel_options
from nerkit_tools.cli._training import training_options
from nerkit_tools.workspace import is_contest_folder

_OUTSIDE_A_CONTEST_FOLDER = "tuned-settings.json"


@click.command()
@click.argument("corpus", type=click.Path(exists=True))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False),
    help="The settings file to write. Default: the contest folder's, or "
    f"{_OUTSIDE_A_CONTEST_FOLDER} outside one or with --settings.",
)
@click.option("--trials", type=click.IntRange(1), help="Stop after this many more trials.")
@click.option(
    "--folds", type=click.IntRange(2, 1000), default=3, help="For each trial. Default: 3."
)
@click.option("--fold-minutes", type=float, help="The most time that one training may take.")
@training_options
@corpus_options
@parallel_options
@json_option
def command(
    corpus: str,
    output: str | None,
    settings: Settings,
    types: list[str] | None,
    encoding: str | None,
    as_json: bool,
    **search: Any,
) -> None:
    """Search a tagger's settings, and write the best for pack to use.

    The same command goes on where it stopped. The tagger `best` tunes bilstm-crf.
    """
    from nerkit.files import check_writable
    from nerkit.formats import read_corpus, refuse_overwriting
    from nerkit_tools.experiments.tuning import tune, write_settings
    from nerkit_tools.history import History

    given = click.get_current_context().params
    source, target = _files(given["settings_file"], output)
    refuse_overwriting(target, [corpus])
    check_writable(target)
    if target.exists():
        Settings.read(target)  # only a settings file may be replaced
    if given["minutes"] is not None:
        search["minutes"] = given["minutes"]
    documents = read_corpus(corpus, types=types, encoding=encoding)
    result = tune(documents, settings, history=History(), **search)
    written = result.improved or target != source
    if written:
        keeps_own = target.exists() and given["settings_file"] is None
        write_settings(result.values, target if keeps_own else source, target)
    if as_json:
        print_json({**dataclasses.asdict(result), "written": str(target) if written else None})
        return
    print_table(("setting", "best"), ((name, str(value)) for name, value in result.values.items()))
    click.echo(
        f"score {result.score:.1f}, from {result.starting_score:.1f}; "
        f"{result.complete} trials complete, {result.pruned} pruned"
    )
    if written:
        option = "" if target == SETTINGS_FILE else f" --settings {target}"
        click.echo(f"wrote {target}, which `nerkit pack{option}` uses")
    if result.improved:
        click.echo("the best of many trials is partly luck: confirm it with cv --seed and compare")
    else:
        click.echo("no trial beat the starting settings")


def _files(settings_file: str | None, output: str | None) -> tuple[Path, Path]:
    """The settings that pack would use now, and where the tuned ones go."""
    from nerkit_tools.packing.folder import template_folder

    own = is_contest_folder() and settings_file is None
    source = SETTINGS_FILE if own else Path(settings_file or template_folder() / SETTINGS_FILE)
    return source, Path(output or (SETTINGS_FILE if own else _OUTSIDE_A_CONTEST_FOLDER))


for _option in command.params:
    if _option.name == "minutes" and isinstance(_option, click.Option):
        _option.help = "The time for the whole search. Default: 30."
