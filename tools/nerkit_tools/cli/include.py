"""``nerkit include``"""

import click

from nerkit_tools.cli._corpus import corpus_options


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(exists=True))
@corpus_options
def command(paths: tuple[str, ...], types: list[str] | None, encoding: str | None) -> None:
    """Add word lists, corpora or a model to this contest folder.

    They go to resources/include, where cv and train use them and pack takes them from.
    """
    from nerkit_tools.packing.including import include

    for path in include(paths, types=types, encoding=encoding):
        click.echo(f"wrote {path}")
