"""The ``nerkit`` command. Each subcommand is the ``command`` of the module of its name.

Those modules import their work inside the command, so that ``--help`` answers at once.
"""

import logging
import pkgutil
from importlib import import_module
from typing import Any

import click

from nerkit import __version__
from nerkit.errors import NerkitError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name.replace("_", "-") for name in names if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except NerkitError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Named-entity recognition for contests on a CPU budget."""
    from nerkit_tools.cli._output import StderrHandler

    for package in ("nerkit", "nerkit_tools"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers = [StderrHandler()]
