"""``nerkit merge``"""

from typing import Any, get_args

import click

from nerkit.settings.labels import MergeMethod
from nerkit_tools.cli._corpus import corpus_options, format_option
from nerkit_tools.cli._output import json_option, print_json
from nerkit_tools.cli._training import chosen_settings


@click.command()
@click.argument("corpus")
@click.option("-o", "--output", required=True, type=click.Path(), help="The corpus to write.")
@click.option(
    "--method",
    type=click.Choice(get_args(MergeMethod)),
    help="Default: habits, or as in the settings.",
)
@format_option
@corpus_options
@json_option
def command(corpus: str, output: str, method: str | None, as_json: bool, **options: Any) -> None:
    """Merge annotators' labels into one set for each text.

    The default method learns each annotator's habits and corrects for them, also in texts that
    only one of them read.
    """
    from nerkit_tools.corpora.merging import merge_corpus

    settings = chosen_settings(merge=method).merge
    counts = merge_corpus(corpus, output, settings, **options)
    if as_json:
        print_json({"method": settings.method, **counts})
    else:
        click.echo(
            f"wrote {counts['texts']} texts with {counts['merged_spans']} entities to {output} "
            f"(method: {settings.method}, annotators: {counts['annotators']})"
        )
