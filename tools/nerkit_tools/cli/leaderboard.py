from typing import Any

import click

from nerkit_tools.cli._grading import grading_arguments, grading_options
from nerkit_tools.cli._output import json_option, print_json, print_table, say
from nerkit_tools.cli._training import chosen_settings, settings_option


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False))
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Also write an HTML page.")
@click.option(
    "--baselines",
    type=click.Choice(("both", "dictionary", "bilstm-crf", "none")),
    default="both",
    show_default=True,
    help="Which baselines to grade beside the zips.",
)
@grading_options
@settings_option
@json_option
def command(
    folder: str,
    output: str | None,
    baselines: str,
    settings_file: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Grade and rank a folder of zips under the same limits.

    The zips' code runs with your rights: this is no sandbox.
    """
    from nerkit_tools.leaderboard import BASELINES, leaderboard

    if options["train"] is None:
        raise click.UsageError("give --train CORPUS")
    if output and not output.lower().endswith((".html", ".htm")):
        raise click.UsageError("the page's name must end in .html")
    board = leaderboard(
        folder,
        baselines=[name for name in BASELINES if baselines in ("both", name)],
        **grading_arguments(chosen_settings(settings_file), options),
    )
    if as_json:
        print_json(board.as_dict())
    else:
        header = ("rank", "zip", "score", "interval", "behind first", "seconds", "MB", "verdict")
        print_table(header, (_row(entry.as_dict()) for entry in board.entries))
        click.echo()
        for entry in board.entries:
            if entry.note:
                say(f"{entry.name}: {entry.note}")
        say(board.conditions)
    if output:
        board.write_html(output)


def _row(entry: dict[str, Any]) -> tuple[Any, ...]:
    score, behind, memory = entry["score"], entry["behind"], entry["peak_memory"]
    return (
        entry["rank"],
        entry["name"],
        score and score["value"],
        score and "{low:.1f} to {high:.1f}".format(**score),
        behind and "{value:.1f} ({low:.1f} to {high:.1f})".format(**behind),
        entry["seconds"],
        memory and round(memory / 1e6),
        entry["status"],
    )
