from typing import Any

import click

from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._packing import packed_settings, packing_options


@click.command()
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False), help="The .zip to write."
)
@click.option("--minutes", type=float, help="Train for less than the contest's time limit.")
@packing_options
@corpus_options
def command(output: str, minutes: float | None, **options: Any) -> None:
    """Make the zip to upload, unless it would break a rule."""
    from nerkit_tools.packing.pack import pack

    settings = packed_settings(options, minutes)
    path = pack(output, settings, **{key: options[key] for key in ("include", "types", "encoding")})
    size = f"{path.stat().st_size / 1e6:.2f} of {settings.profile.zip_mb:g} MB"
    click.echo(f"{path}: {size}, tagger {settings.tagger}")
