"""``nerkit compare``"""

from pathlib import Path

import click

from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._output import json_option, print_json, print_table, say


@click.command()
@click.argument("a")
@click.argument("b")
@click.option(
    "--gold",
    type=click.Path(exists=True),
    help="The labels to score against. Default: those that the runs were scored on.",
)
@corpus_options
@json_option
def command(
    a: str, b: str, gold: str | None, types: list[str] | None, encoding: str | None, as_json: bool
) -> None:
    """Say whether B is really better than A.

    A and B are run numbers from `nerkit runs`; recorded runs that differ from one of them only
    in their seed are used too. Or, with --gold, they are files of predictions: one a side, or
    one for each seed, joined by commas.
    """
    from nerkit.documents import Document
    from nerkit.formats import read_corpus
    from nerkit_tools.experiments.comparison import compare_predictions, compare_runs
    from nerkit_tools.history import History
    from nerkit_tools.workspace import folder_settings

    def read(path: str) -> list[Document]:
        return read_corpus(path, types=types, encoding=encoding)

    if a.isdecimal() and b.isdecimal():
        if types:
            raise click.UsageError("--types is for files; a comparison of runs lists each type")
        result = compare_runs(History(), int(a), int(b), gold=read(gold) if gold else None)
    elif gold is None:
        raise click.UsageError("give two run numbers, or two files of predictions and --gold")
    else:
        first, second = ([read(path) for path in _paths(side)] for side in (a, b))
        metric = folder_settings().profile.metric
        result = compare_predictions(read(gold), first, second, metric=metric)
    if as_json:
        print_json(result.as_dict())
        return
    found = result.difference
    click.echo(f"A {found.first:.1f}, B {found.second:.1f} on {result.texts} texts")
    rows = [*found.types.items(), ("score", found.score)]
    print_table(("", "B - A", "95% from", "to"), ((name, *bounds) for name, bounds in rows))
    verdicts = {
        "better": "B is better than A",
        "worse": "B is worse than A",
        "unclear": "no clear difference: the gap could be noise",
    }
    click.echo(f"verdict: {verdicts[result.verdict]}")
    for note in result.notes:
        say(f"note: {note}")


def _paths(side: str) -> list[str]:
    return [side] if Path(side).exists() else [path.strip() for path in side.split(",")]
