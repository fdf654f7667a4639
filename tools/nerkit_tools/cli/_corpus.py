"""The options of every command that reads or writes a corpus."""

import click


def type_names(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    names = [name.strip() for value in values for name in value.split(",") if name.strip()]
    if values and not names:
        raise click.BadParameter("name at least one type")
    return names or None


types_option = click.option(
    "--types",
    multiple=True,
    callback=type_names,
    metavar="A,B",
    help="Keep only these entity types.",
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, such as cp1251. Default: detected."
)
format_option = click.option(
    "--to",
    metavar="FORMAT",
    help="contest, jsonl, doccano, label-studio, brat, conll, conll-iob1 or conll-bioes. "
    "Default: by the output's name (.json, .jsonl, .conll, or a folder for brat).",
)


def corpus_options(command: click.decorators.FC) -> click.decorators.FC:
    """Add both; the command receives ``types`` and ``encoding`` to pass to ``read_corpus``."""
    return types_option(encoding_option(command))
