"""``nerkit report``"""

from typing import Any

import click

from nerkit_tools.cli._corpus import corpus_options


@click.command()
@click.argument("run", required=False, type=int)
@click.option(
    "-o", "--output", default="report.html", type=click.Path(), help="Default: report.html."
)
@click.option("--corpus", help="Show this corpus's annotators. Default: those of a cv's corpus.")
@click.option("--gold", help="With --predicted: report on two files in place of a run.")
@click.option("--predicted", help="Predictions for the texts of --gold.")
@corpus_options
def command(output: str, **options: Any) -> None:
    """Write one HTML page on a run's scores and errors, and on the weeks so far.

    RUN is a number from `nerkit runs`; by default, the last run that has a score.
    """
    from nerkit_tools.report import write_report

    write_report(output, **options)
    click.echo(f"wrote {output}")
