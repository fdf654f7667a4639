"""``nerkit codes``"""

import time
from typing import Any, get_args

import click

from nerkit.settings import Settings, TaggerName
from nerkit.settings.coding import CoderName, Strategy, ThresholdRule
from nerkit_tools.cli._coding import (
    FRACTION,
    codes_option,
    coding_options,
    labels_option,
    layout_options,
    mentions_option,
    texts_argument,
)
from nerkit_tools.cli._output import json_option, print_json, print_table, say

_MODELS, _STRATEGIES = click.Choice(get_args(CoderName)), click.Choice(get_args(Strategy))
_COMPARED = {
    "MAP": "map",
    "P@1": "precision_at_1",
    "F1 absolute": "micro_f1_absolute",
    "F1 relative": "micro_f1_relative",
    "F1 tuned": "micro_f1",
    "macro F1": "macro_f1",
    "ROC-AUC": "micro_roc_auc",
}
_top_option = click.option(
    "--top", type=click.IntRange(1), metavar="N", help="Only each document's first N codes."
)


@click.group()
def command() -> None:
    """Assign ranked codes to whole documents.

    TEXTS are folders of .txt files, or CSV and TSV tables with a column of texts.
    """


@command.command()
@click.option("-o", "--output", required=True, type=click.Path(), help="The folder to write.")
def sample(output: str) -> None:
    """Write a sample of invented Greek laws, written and labelled by a language model."""
    from nerkit_tools.coding.sample import FILES, write_sample

    write_sample(output)
    say(f"wrote {' and '.join(FILES)} to {output}")


@command.command()
@texts_argument
@labels_option
@codes_option
@click.option("-o", "--output", required=True, type=click.Path(), help="The model's folder.")
@click.option("--model", type=_MODELS, help="Default: best, which combines what the data allows.")
@click.option("--strategy", type=_STRATEGIES, help="For a classical model. Default: one-vs-rest.")
@click.option(
    "--threshold-rule",
    type=click.Choice(get_args(ThresholdRule)),
    help="How `predict --set` cuts a ranking. Default: tuned on held-out documents.",
)
@mentions_option
@click.option("--tagger", type=click.Choice(get_args(TaggerName)), help="What finds the mentions.")
@json_option
@layout_options()
@coding_options
def train(
    output: str, no_mentions: bool, tagger: str | None, as_json: bool, **options: Any
) -> None:
    """Train a coder on coded documents and save it."""
    started = time.monotonic()
    from nerkit_tools.coding.training import train_files
    from nerkit_tools.history import History

    if tagger:
        options["settings"] = options["settings"].changed(tagger=tagger)
    model = train_files(
        output=output, mentions=not no_mentions, history=History(), started=started, **options
    )
    name, held_out = model.coder.name, model.held_out
    if as_json:
        print_json({"model": name, "threshold": vars(model.threshold), "held_out": held_out})
    elif held_out:
        figure = f"MAP {held_out['map']:.3f} on {held_out['documents']} held-out documents"
        say(f"{output}: {name}, {figure}")
    else:
        say(f"{output}: {name}")


@command.command()
@click.argument("model")
@texts_argument
@click.option("-o", "--output", required=True, type=click.Path(), help="The TSV file to write.")
@click.option("--set", "cut", is_flag=True, help="Only the codes that pass the model's threshold.")
@click.option("--threshold", type=FRACTION, help="Only the codes with at least this score.")
@click.option("--relative", type=FRACTION, help="Only those with this fraction of the top score.")
@_top_option
@click.option("--scores", is_flag=True, help="Add a third column of scores.")
@click.option(
    "--evidence", metavar="JSONL", help="Also write each code's score and supporting passage."
)
@layout_options("label_columns", "separator")
def predict(cut: bool, threshold: float | None, relative: float | None, **options: Any) -> None:
    """Write each document's codes, best first, as lines of document<TAB>code."""
    from nerkit.coding.thresholds import Threshold
    from nerkit_tools.coding.predicting import predict_files

    given = {"absolute": threshold, "relative": relative}
    own = [Threshold(rule, value) for rule, value in given.items() if value is not None]
    if len(own) > 1:
        raise click.UsageError("give --threshold or --relative, not both")
    count = predict_files(cut=own[0] if own else cut, **options)
    click.echo(f"wrote the codes of {count} documents to {options['output']}", err=True)


@command.command()
@click.argument("gold")
@click.argument("predicted")
@codes_option
@click.option("--exclude", multiple=True, metavar="CODE", help="Leave it out. May be repeated.")
@click.option(
    "--at",
    multiple=True,
    type=click.IntRange(1),
    default=(1, 3, 5),
    metavar="K",
    help="Give the precision at this rank. May be repeated. Default: 1, 3 and 5.",
)
@_top_option
@json_option
@layout_options("text_columns")
def score(as_json: bool, **options: Any) -> None:
    """Score ranked codes: MAP, precision at k, precision, recall, F1 and ROC-AUC."""
    from nerkit_tools.coding.scoring import score_files

    figures = score_files(**options)
    if as_json:
        print_json(figures)
        return
    click.echo(f"MAP {_shown(figures['map'])} on {figures['documents']} documents")
    click.echo("  ".join(f"P@{k} {_shown(figures[f'precision_at_{k}'])}" for k in options["at"]))
    print_table(
        ("average", "precision", "recall", "F1", "ROC-AUC"),
        (
            (
                mean,
                *(_shown(figures[f"{mean}_{n}"]) for n in ("precision", "recall", "f1", "roc_auc")),
            )
            for mean in ("micro", "macro", "weighted")
        ),
    )
    if figures["predicted_codes"] > 3 * figures["gold_codes"]:
        hint = "precision, recall and F1 count every listed code; `predict --set` lists fewer"
        click.echo(hint, err=True)


@command.command()
@texts_argument
@labels_option
@codes_option
@click.option("--test", multiple=True, metavar="TEXTS", help="Score on these. Default: a fifth.")
@click.option("--test-labels", multiple=True, metavar="TSV", help="The codes of the test texts.")
@click.option("--folds", type=click.IntRange(2, 100), help="Cross-validate with so many folds.")
@click.option(
    "--model",
    "models",
    multiple=True,
    type=_MODELS,
    help="May be repeated. Default: the classical.",
)
@click.option(
    "--strategy", "strategies", multiple=True, type=_STRATEGIES, help="Only this. Default: both."
)
@mentions_option
@json_option
@layout_options()
@coding_options
def compare(
    settings: Settings,
    models: tuple[str, ...],
    strategies: tuple[str, ...],
    no_mentions: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train each model on the same documents, and score them all in one table.

    F1 is micro F1 under each rule of threshold.
    """
    from rich.console import Console

    from nerkit_tools.coding.comparing import compare_files, contenders
    from nerkit_tools.history import History

    candidates, rows = contenders(settings, models, strategies), []
    with Console(stderr=True).status(f"training {len(candidates)} models") as status:
        for row in compare_files(
            candidates=candidates, mentions=not no_mentions, history=History(), **options
        ):
            rows.append(row)
            status.update(f"trained {len(rows)} of {len(candidates)} models")
    rows.sort(key=lambda row: -row["map"])
    if as_json:
        print_json(rows)
        return
    print_table(
        ("model", "strategy", *_COMPARED, "seconds"),
        (
            (
                r["model"],
                r["strategy"],
                *(_shown(r[key]) for key in _COMPARED.values()),
                r["seconds"],
            )
            for r in rows
        ),
    )
    click.echo(f"scored on {rows[0]['documents']} held-out documents")


def _shown(figure: float | None) -> str:
    return "-" if figure is None else f"{figure:.3f}"
