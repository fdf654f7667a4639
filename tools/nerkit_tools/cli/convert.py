"""``nerkit convert``"""

from typing import Any

import click

from nerkit_tools.cli._corpus import corpus_options, format_option
from nerkit_tools.cli._output import json_option, print_json


@click.command()
@click.argument("source", metavar="INPUT")
@click.option("-o", "--output", required=True, type=click.Path(), help="The corpus to write.")
@format_option
@click.option("--outermost", "flat", is_flag=True, help="Of nested spans, keep only the outer.")
@corpus_options
@json_option
def command(source: str, output: str, as_json: bool, **options: Any) -> None:
    """Write a corpus in another format.

    INPUT is a file or folder of contest JSON, JSON lines, a Label Studio export, brat, CoNLL
    or plain text. Whatever is left out is counted in a warning.
    """
    from nerkit_tools.corpora.converting import convert

    counts = convert(source, output, **options)
    if as_json:
        print_json(counts)
    else:
        click.echo(f"wrote {counts['texts']} texts to {output}")
