"""``nerkit agreement``"""

from collections.abc import Sequence
from typing import Any

import click

from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._output import json_option, print_json, print_table


@click.command()
@click.argument("corpus")
@click.option(
    "--top",
    default=10,
    show_default=True,
    type=click.IntRange(1),
    help="How many pairs and texts to list. JSON has them all.",
)
@corpus_options
@json_option
def command(corpus: str, top: int, as_json: bool, **options: Any) -> None:
    """Show how far annotators agree, their habits, and the texts to annotate again."""
    from nerkit.annotators.agreement import agreement
    from nerkit_tools.corpora.merging import read_annotated

    figures = agreement(read_annotated(corpus, **options))
    if as_json:
        print_json(figures)
        return
    if not figures["pairs"]:
        click.echo("No text has two annotators, so agreement cannot be measured.\n")
    _section("Agreement by type (F1 between annotators)", figures["types"])
    pairs = sorted(figures["pairs"], key=lambda pair: -pair["texts"])
    _section(f"Pairs with the most shared texts, of {len(pairs)}", pairs[:top])
    lines = []
    for annotator in figures["annotators"]:
        first, *others = annotator["habits"] or [""]
        lines.append({**annotator, "habits": first})
        lines += [{**dict.fromkeys(annotator), "habits": habit} for habit in others]
    _section("Annotators (estimated against the merged labels)", lines)
    _section("Texts most worth annotating again", figures["texts"][:top])


def _section(title: str, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        click.echo(title)
        print_table([key.replace("_", " ") for key in rows[0]], [[*row.values()] for row in rows])
        click.echo()
