"""``nerkit cv``"""

import click

from nerkit.settings import Settings
from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._output import json_option, print_json, print_score, say
from nerkit_tools.cli._parallel import parallel_options
from nerkit_tools.cli._training import training_options


@click.command()
@click.argument("corpus", required=False, type=click.Path(exists=True))
@click.option("--folds", type=click.IntRange(2, 1000), help="Default: 5, or 3 on the sample.")
@training_options
@corpus_options
@parallel_options
@json_option
def command(
    corpus: str | None,
    folds: int | None,
    settings: Settings,
    types: list[str] | None,
    encoding: str | None,
    jobs: int,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Cross-validate on CORPUS, or on a built-in sample.

    --minutes limits each fold. Without it, the whole run takes ten minutes at most, and about
    one on the sample. The run is recorded; if it is interrupted, the same command resumes it.
    """
    from nerkit.formats import read_corpus
    from nerkit_tools.experiments.cv import cross_validate
    from nerkit_tools.history import History

    if corpus is None and (types or encoding):
        raise click.UsageError("--types and --encoding need a CORPUS")
    documents = None if corpus is None else read_corpus(corpus, types=types, encoding=encoding)
    result = cross_validate(
        documents, settings, folds=folds, history=History(), jobs=jobs, cluster=cluster
    )
    if as_json:
        print_json(result.as_dict())
        return
    print_score(result.score)
    click.echo(
        f"95% interval {result.interval.low:.1f} to {result.interval.high:.1f}; "
        f"mean of {len(result.folds)} folds {result.mean:.1f} ± {result.spread:.1f}"
    )
    summaries = [fold["summary"] for fold in result.run.details["folds"].values()]
    click.echo(f"tagger {result.run.label}; recorded as run {result.run.id}")
    for reason in summaries[0]["fallbacks"]:
        say(f"fallback: {reason}")
