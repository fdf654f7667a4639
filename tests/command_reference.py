"""docs/commands.md, from the commands' own definitions. Run this file to rewrite the page."""

import inspect
from collections import Counter
from pathlib import Path

import click

from nerkit_tools.cli import main

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_SHARED_BY = 3
_METAVARS = {"INTEGER": "N", "FLOAT": "X"}
_HEAD = """# Commands

Results go to stdout, and progress and warnings to stderr. A failure prints one line and exits with
1, or with 2 for a wrong option. `nerkit COMMAND --help` prints what is on this page.

## Shared options
"""


def commands(group=main, prefix=""):
    """Each command by its words, such as ``names group``."""
    context, found = click.Context(group), {}
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        is_group = isinstance(command, click.Group)
        found |= commands(command, f"{prefix}{name} ") if is_group else {prefix + name: command}
    return found


def _options(command):
    """Not click's own help lines, whose wording changes between its releases."""
    return [_row(option) for option in command.params if isinstance(option, click.Option)]


def _row(option):
    choices = getattr(option.type, "choices", ())
    kind = "NAME" if choices else option.type.name.split()[0].upper()
    value = "" if option.is_flag else " " + (option.metavar or _METAVARS.get(kind, kind))
    notes = (
        option.help,
        choices and f"One of {', '.join(f'`{choice}`' for choice in choices)}.",
        option.show_default and f"Default: {option.default}.",
        option.required and "Required.",
        option.multiple and "repeated" not in (option.help or "") and "May be repeated.",
    )
    return ", ".join(option.opts) + value, " ".join(filter(None, notes))


def _table(options):
    rows = "".join(f"| `{flags}` | {text} |\n" for flags, text in options)
    return f"| option | meaning |\n| --- | --- |\n{rows}"


def page():
    uses = Counter(option for command in commands().values() for option in _options(command))
    shared = {}
    for option, count in uses.most_common():
        if count >= _SHARED_BY:
            shared.setdefault(_name(option), option)
    parts = [_HEAD, _table(shared[name] for name in sorted(shared))]
    for name, command in commands().items():
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        common = [option for option in _options(command) if option in shared.values()]
        own = [option for option in _options(command) if option not in common]
        parts += [f"## {name}\n", f"```\n{' '.join(['nerkit', name, *arguments])}\n```\n"]
        parts.append(inspect.cleandoc(command.help) + "\n")
        parts += [_table(own)] if own else []
        if common:
            parts.append(f"Shared options: {', '.join(f'`{_name(each)}`' for each in common)}.\n")
    return "\n".join(parts)


def _name(option):
    return next(word for word in option[0].split() if word.startswith("--"))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
