"""Results go to stdout; progress and warnings go to stderr."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from nerkit.scoring import Score

json_option = click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")


class StderrHandler(logging.Handler):
    """Looks up ``sys.stderr`` at each line, so that a progress bar can keep its place."""

    def emit(self, record: logging.LogRecord) -> None:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        print(prefix + printable(record.getMessage()), file=sys.stderr, flush=True)


def printable(line: str) -> str:
    """Names and texts come from users' files, and must not steer the terminal."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in line)


def say(line: str) -> None:
    click.echo(printable(line))


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Columns of numbers align right; fractions show one decimal."""
    rows = list(rows)
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    columns = range(len(header))
    widths = [max(len(line[column]) for line in cells) for column in columns]
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in columns]
    for line in cells:
        padded = ((str.rjust if numeric[at] else str.ljust)(line[at], widths[at]) for at in columns)
        click.echo("  ".join(padded).rstrip())


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.1f}"
    return printable("" if value is None else str(value))


def print_score(score: "Score") -> None:
    print_table(
        ("type", "precision", "recall", "F1", "gold", "predicted"),
        (
            (kind, c.precision, c.recall, c.f1, c.gold, c.predicted)
            for kind, c in score.types.items()
        ),
    )
    click.echo(f"score {score.value:.1f} ({score.metric} F1)")
