"""The options of every command that can spread its work."""

from collections.abc import Callable

import click

_jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, 1024),
    default=1,
    show_default=True,
    help="Processes to run at once on this machine; they share its cores.",
)
_cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Run on the Dask cluster whose scheduler is at ADDRESS."
)


def parallel_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--jobs`` and ``--cluster``: the ``jobs`` and ``cluster`` of ``parallel_map``."""
    return _jobs(_cluster(command))
