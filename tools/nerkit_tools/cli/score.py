"""``nerkit score``"""

from typing import Any

import click

from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._output import json_option, print_json, print_score


@click.command()
@click.argument("gold")
@click.argument("predicted")
@click.option(
    "--partial",
    is_flag=True,
    help="Count a gold text without predictions as nothing found, and ignore other texts.",
)
@corpus_options
@json_option
def command(gold: str, predicted: str, as_json: bool, **options: Any) -> None:
    """Score predictions by the contest's metric, per type.

    GOLD and PREDICTED hold the same texts, in any order and any format.
    """
    from nerkit_tools.corpora.scoring import score_files
    from nerkit_tools.workspace import folder_settings

    score = score_files(gold, predicted, metric=folder_settings().profile.metric, **options)
    if as_json:
        print_json(score.as_dict())
    else:
        print_score(score)
