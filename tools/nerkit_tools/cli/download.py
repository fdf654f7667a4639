"""``nerkit download``"""

import click

from nerkit_tools.cli._corpus import types_option
from nerkit_tools.cli._output import json_option, print_json, print_table


@click.command()
@click.argument("corpus", type=click.Choice(["nerel"]))
@click.option("-o", "--output", default=".", type=click.Path(file_okay=False), help="A folder.")
@click.option("--url", help="A mirror of the repository's zip.")
@types_option
@json_option
def command(
    corpus: str, output: str, url: str | None, types: list[str] | None, as_json: bool
) -> None:
    """Download NEREL, public Russian news, as nerel-train.json and nerel-dev.json.

    They hold the outermost PERSON, ORGANIZATION and DATE spans, or those of --types.
    """
    from nerkit_tools.corpora.nerel import URL, download_nerel

    written = download_nerel(output, types=types, url=URL if url is None else url)
    if as_json:
        print_json(written)
    else:
        rows = ((path, counts["texts"], counts["spans"]) for path, counts in written.items())
        print_table(("file", "texts", "spans"), rows)
