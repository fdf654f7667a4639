"""``nerkit restore``"""

import click


@click.command()
@click.argument("key", type=click.Path(exists=True, dir_okay=False))
@click.argument("anonymized", type=click.Path(exists=True))
@click.option("-o", "--output", required=True, help="A new folder.")
def command(key: str, anonymized: str, output: str) -> None:
    """Undo `nerkit anonymize` with its key."""
    from nerkit_tools.anonymizing.key import restore

    click.echo(f"documents restored: {restore(key, anonymized, output)}")
