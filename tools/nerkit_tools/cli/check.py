from typing import Any

import click

from nerkit_tools.cli._grading import grading_arguments, grading_options, print_verdict
from nerkit_tools.cli._output import json_option, print_json
from nerkit_tools.cli._training import chosen_settings, settings_option


@click.command()
@click.argument("path", metavar="ZIP", type=click.Path(exists=True, dir_okay=False))
@grading_options
@settings_option
@json_option
def command(path: str, settings_file: str | None, as_json: bool, **options: Any) -> None:
    """Grade a zip locally, under the contest's limits.

    Without --train, only the static checks run. With it, the zip's code runs with your rights:
    this is no sandbox.
    """
    from nerkit_tools.grading.check import check

    verdict = check(path, **grading_arguments(chosen_settings(settings_file), options))
    if as_json:
        print_json(verdict.as_dict())
    else:
        print_verdict(verdict)
    raise SystemExit(not verdict.ok)
