"""The ``nerkit`` command. Each subcommand is the ``command`` of the module of its name.

Those modules import their work inside the command, so that ``--help`` answers at once.
"""

import contextlib
import io
import logging
import pkgutil
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from importlib import import_module
from typing import Any

import click

from nerkit import __version__
from nerkit.errors import NerkitError
from nerkit_tools.cli._output import StderrHandler, printable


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
            with _unwinding_when_terminated():
                return super().invoke(ctx)
        except NerkitError as error:
            raise click.ClickException(printable(str(error))) from error
        except UnicodeEncodeError as error:  # Python hands on such a name's bytes as surrogates
            near = error.object[max(0, error.start - 40) : error.end + 20]
            cause = "has a name or text that is not in this system's encoding; rename or resave it"
            raise click.ClickException(f"{near!r} {cause}") from error
        except MemoryError as error:
            raise click.ClickException("out of memory") from error
        except BrokenPipeError:
            raise
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from error


@contextlib.contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """``kill`` and ``timeout`` then remove drafts and stop child processes, as Ctrl-C does."""
    with contextlib.ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            stack.callback(signal.signal, signal.SIGTERM, before)
        yield


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Named-entity recognition for contests on a CPU budget."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack a text's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    if not sys.warnoptions:  # what libraries plan to change is nothing that a user can act on
        warnings.simplefilter("ignore", FutureWarning)
    for package in ("nerkit", "nerkit_tools"):
        logger = logging.getLogger(package)
        logger.setLevel(logging.INFO)
        logger.handlers = [StderrHandler()]
