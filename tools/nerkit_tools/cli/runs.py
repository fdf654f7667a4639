"""``nerkit runs``"""

from typing import TYPE_CHECKING

import click

from nerkit_tools.cli._output import json_option, print_json, print_score, print_table

if TYPE_CHECKING:
    from nerkit_tools.history import Run


@click.command()
@click.argument("run", required=False, type=int)
@click.option(
    "--kind", type=click.Choice(["cv", "check", "submission", "codes"]), help="List only these."
)
@click.option("-o", "--output", type=click.Path(), help="Write RUN's predictions as a corpus.")
@json_option
def command(run: int | None, kind: str | None, output: str | None, as_json: bool) -> None:
    """List this folder's recorded runs, or show RUN."""
    from nerkit_tools.history import History
    from nerkit_tools.history.export import export_predictions

    history = History()
    if output is not None:
        if run is None:
            raise click.UsageError("-o needs a RUN")
        click.echo(f"wrote {export_predictions(history, run, output)} texts to {output}", err=True)
    server = {entry.run.id: entry.server_score for entry in history.submissions()}
    runs = history.runs() if run is None else [history.run(run)]
    runs = [found for found in runs if run is not None or kind in (None, found.kind)]
    if as_json:
        records = [{**found.as_dict(), "server_score": server.get(found.id)} for found in runs]
        print_json(records if run is None else records[0])
    elif not runs:
        click.echo("no runs are recorded in this folder; `nerkit cv` records one", err=True)
    else:
        header = ("run", "kind", "when", "what", "seed", "score", "server", "seconds", "MB")
        print_table((*header, "code", "corpus"), (_row(one, server.get(one.id)) for one in runs))
        if run is not None:
            _print_details(runs[0])


def _row(run: "Run", server_score: float | None) -> tuple[object, ...]:
    return (
        run.id,
        run.kind,
        f"{run.created:%Y-%m-%d %H:%M}",
        run.label if run.status == "finished" else f"{run.label} ({run.status})",
        run.settings.get("seed"),
        _score(run),
        server_score,
        run.seconds,
        run.peak_memory and round(run.peak_memory / 1e6),
        run.code_hash[:7],
        run.corpus_hash[:7],
    )


def _score(run: "Run") -> float | None:
    if "map" in run.details.get("figures", {}):
        return 100 * run.details["figures"]["map"]
    return run.score.value if run.score else None


def _print_details(run: "Run") -> None:
    from nerkit.settings import Settings
    from nerkit_tools.experiments.settings_paths import differences

    if run.score:
        click.echo()
        print_score(run.score)
    if figures := run.details.get("figures"):
        click.echo()
        print_table(("measure", "value"), ((name, f"{at:.4g}") for name, at in figures.items()))
    changed = differences(Settings().as_dict(), run.settings) if run.settings else {}
    if changed:
        click.echo()
        print_table(
            ("setting", "value", "default"), ((k, str(b), str(a)) for k, (a, b) in changed.items())
        )
