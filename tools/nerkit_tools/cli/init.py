import click


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False))
def command(folder: str) -> None:
    """Set up a contest folder, with its solution.py, settings and description.

    In an existing one, it adds what is missing and refreshes the generated part of the description.
    """
    from nerkit_tools.packing.folder import init

    click.echo("\n".join(f"wrote {path}" for path in init(folder)) or "nothing to change")
