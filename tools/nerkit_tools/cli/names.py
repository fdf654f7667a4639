"""``nerkit names``"""

import click

from nerkit_tools.cli._corpus import encoding_option
from nerkit_tools.cli._output import json_option, print_json, print_table

_DISTANCES = ("names", "overlap", "jaccard", "sorensen", "bag", "trigrams")
_EXISTING = click.Path(exists=True)
_distance_option = click.option(
    "--distance", type=click.Choice(_DISTANCES), help="How names are compared. Default: names."
)
_output_option = click.option(
    "-o", "--output", required=True, type=click.Path(), help="The grouper's folder."
)


@click.group()
def command() -> None:
    """Group the mentions in each document by the person they name."""


@command.command()
@click.argument("source", metavar="INPUT", type=_EXISTING)
@click.option("-o", "--output", required=True, type=click.Path(), help="The JSON lines to write.")
@_distance_option
@click.option("--model", type=_EXISTING, help="A grouper from `names fit` or `names train`.")
@click.option("--threshold", type=click.FloatRange(0, 2), help="Names this near are one person.")
@click.option("--dendrogram", type=click.Path(dir_okay=False), help="Also draw this HTML page.")
@encoding_option
def group(
    source: str,
    output: str,
    distance: str | None,
    model: str | None,
    threshold: float | None,
    dendrogram: str | None,
    encoding: str | None,
) -> None:
    """Write INPUT as JSON lines, with each mention's person filled in."""
    from dataclasses import replace

    from nerkit.anonymize.distances import THRESHOLDS
    from nerkit.formats import refuse_overwriting
    from nerkit_tools.names.dendrogram import write_dendrograms
    from nerkit_tools.names.grouper import Grouper
    from nerkit_tools.names.mentions import read_mentions, write_mentions

    if model and distance:
        raise click.UsageError("a --model has its own distance")
    for path in filter(None, (output, dendrogram)):
        refuse_overwriting(path, [source])
    distance = distance or "names"
    grouper = Grouper.load(model) if model else Grouper(distance, THRESHOLDS[distance])
    grouper = grouper if threshold is None else replace(grouper, threshold=threshold)
    texts = read_mentions(source, encoding)
    write_mentions(map(grouper.group, texts), output)
    if dendrogram:
        write_dendrograms(dendrogram, ((t.id, grouper.tree(t)) for t in texts), grouper.threshold)


@command.command()
@click.argument("gold", type=_EXISTING)
@_output_option
@_distance_option
@encoding_option
def fit(gold: str, output: str, distance: str | None, encoding: str | None) -> None:
    """Fit a distance's threshold to GOLD, and save the grouper."""
    from nerkit_tools.names.grouper import GROUPER_FOLDER, Grouper
    from nerkit_tools.names.mentions import read_mentions

    GROUPER_FOLDER.check_replaceable(output)
    grouper = Grouper(distance or "names").fitted(read_mentions(gold, encoding))
    grouper.save(output)
    click.echo(f"{output}: {grouper.distance}, threshold {grouper.threshold}")


@command.command()
@click.argument("gold", type=_EXISTING)
@_output_option
@click.option(
    "--minutes", default=3.0, type=click.FloatRange(0.1), show_default=True, help="The time limit."
)
@click.option("--seed", default=0, type=click.IntRange(0, 2**30), help="Seeds the network.")
@encoding_option
def train(gold: str, output: str, minutes: float, seed: int, encoding: str | None) -> None:
    """Train the siamese network on GOLD, fit its threshold, and save the grouper."""
    from nerkit_tools.names.grouper import GROUPER_FOLDER, train_siamese
    from nerkit_tools.names.mentions import read_mentions

    GROUPER_FOLDER.check_replaceable(output)
    grouper = train_siamese(read_mentions(gold, encoding), minutes=minutes, seed=seed)
    grouper.save(output)
    click.echo(f"{output}: siamese, threshold {grouper.threshold}")


@command.command()
@click.argument("gold", type=_EXISTING)
@click.argument("grouped", type=_EXISTING)
@encoding_option
@json_option
def score(gold: str, grouped: str, encoding: str | None, as_json: bool) -> None:
    """Score the people of GROUPED against those of GOLD."""
    from nerkit_tools.names.scoring import score_files

    figures = score_files(gold, grouped, encoding)
    if as_json:
        print_json(figures)
    else:
        print_table(
            ("measure", "value"), ((name, f"{value:.4g}") for name, value in figures.items())
        )
