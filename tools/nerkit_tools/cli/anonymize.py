"""``nerkit anonymize``"""

from typing import Any

import click

from nerkit_tools.cli._corpus import encoding_option, type_names
from nerkit_tools.cli._output import json_option, print_json, print_table

_TYPES: dict[str, Any] = {"multiple": True, "callback": type_names, "metavar": "A,B"}


@click.command()
@click.argument("model", type=click.Path(exists=True))
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("-o", "--output", required=True, help="A new folder, or a .txt file for one input.")
@click.option("--keep", **_TYPES, help="Types to leave showing. All others are hidden.")
@click.option("--people", **_TYPES, help="Types that are people's names, if theirs do not say so.")
@click.option(
    "--style",
    type=click.Choice(["letters", "tags", "mask", "fake"]),
    help="What stands for a name. Default: letters.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 0.5, min_open=True),
    help="Hide a word that has this chance of being personal data. Default: 0.05.",
)
@click.option(
    "--margin",
    type=click.FloatRange(0, 1),
    help="Also hide up to this share of the words, the most doubtful. Default: 0.01.",
)
@click.option("--key", help="Write the key that undoes it to this new file.")
@click.option("--review", help="Write an HTML page for checking the result to this new file.")
@encoding_option
@json_option
def command(
    model: str, inputs: tuple[str, ...], output: str, as_json: bool, **options: Any
) -> None:
    """Replace the people and personal data in plain-text files."""
    from nerkit_tools.anonymizing.files import anonymize_files

    given = {name: value for name, value in options.items() if value is not None}
    figures = anonymize_files(model, inputs, output, **given)
    if as_json:
        print_json(figures)
    else:
        print_table(("type", "hidden"), figures["hidden"].items())
        click.echo(f"documents written: {figures['documents']}")
