import click


@click.command()
@click.argument("folder", default=".", type=click.Path(file_okay=False))
def command(folder: str) -> None:
    """Set up a contest folder.

    It gets a solution.py, settings and a description. In an existing one, this adds what is
    missing and refreshes the generated part of the description.
    """
    from nerkit_tools.packing.folder import init

    click.echo("\n".join(f"wrote {path}" for path in init(folder)) or "nothing to change")
