"""Wall time, processor time and peak memory of every command, and of the function behind it.

CORPUS has one annotator and the contest's types. The inputs of every size are made from it.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from nerkit.documents import Document
from nerkit.formats import read_corpus
from nerkit_tools.benchmarks import timed_command
from nerkit_tools.benchmarks.command_cases import CASES, SIZES, STREAMING, STREAMING_SIZES, Case
from nerkit_tools.benchmarks.command_inputs import Inputs
from nerkit_tools.cli._output import json_option, print_json, print_table

_SECONDS = ("wall", "cpu", "function_wall", "function_cpu")


def time_commands(
    corpus: Sequence[Document],
    cases: Mapping[str, Case],
    chosen: Collection[str],
    sizes: Sequence[int],
    embeddings: Path | None = None,
) -> Iterator[dict[str, Any]]:
    """Figures for each chosen case at each size. The cases that it depends on run unreported."""
    with tempfile.TemporaryDirectory(prefix="nerkit-") as scratch:
        for size in dict.fromkeys(sizes):
            (folder := Path(scratch, str(size))).mkdir()
            inputs = Inputs(corpus, size, embeddings)
            wanted = [name for name in chosen if size <= (cases[name].most_texts or size)]
            for name in _with_earlier(cases, wanted):
                inputs.provide(cases[name].arguments.split(), folder)
                figures = _measured(cases[name], folder)
                if name in wanted:
                    yield {"case": name, "texts": size, **figures}


def _with_earlier(cases: Mapping[str, Case], wanted: Collection[str]) -> list[str]:
    needed: set[str | None] = {*wanted}
    for name in reversed(list(cases)):
        if name in needed:
            needed.add(cases[name].after)
    return [name for name in cases if name in needed]


def _measured(case: Case, folder: Path) -> dict[str, float]:
    output = folder / "figures.json"
    launcher = [sys.executable, "-m", timed_command.__name__, str(output), case.function]
    started, used = time.perf_counter(), timed_command.processor_seconds()
    done = subprocess.run(
        [*launcher, *case.arguments.split()],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    wall, cpu = time.perf_counter() - started, timed_command.processor_seconds() - used
    if done.returncode:
        raise click.ClickException(f"nerkit {case.arguments} failed:\n{done.stdout}{done.stderr}")
    figures = json.loads(output.read_text())
    if case.function and "function_cpu" not in figures:
        raise click.ClickException(f"nerkit {case.arguments} did not call {case.function}")
    return {"wall": wall, "cpu": cpu, **figures}


def _sizes(_: click.Context, __: click.Parameter, values: Sequence[str]) -> list[int]:
    return [SIZES.get(value) or click.IntRange(1)(value) for value in values]


def _row(figures: dict[str, Any]) -> tuple[object, ...]:
    seconds = (f"{figures[key]:6.2f}" if key in figures else "" for key in _SECONDS)
    return figures["case"], figures["texts"], *seconds, round(figures["megabytes"])


@click.command(help=__doc__)
@click.argument("corpus", type=click.Path(exists=True))
@click.option(
    "--only", multiple=True, metavar="NAME", help="The cases that begin with NAME, at any size."
)
@click.option(
    "--size",
    "sizes",
    multiple=True,
    callback=_sizes,
    help=f"A number of texts, or {', '.join(SIZES)}. Default: those three.",
)
@click.option(
    "--streaming",
    is_flag=True,
    help="Time tag from and to each format instead, on 10,000 and 100,000 short texts.",
)
@click.option(
    "--embeddings",
    type=click.Path(exists=True, resolve_path=True, path_type=Path),
    help="Word vectors for the bilstm-crf model that tags.",
)
@json_option
def main(
    corpus: str,
    only: tuple[str, ...],
    sizes: list[int],
    streaming: bool,
    embeddings: Path | None,
    as_json: bool,
) -> None:
    cases, usual = (STREAMING, STREAMING_SIZES) if streaming else (CASES, SIZES.values())
    if unknown := [start for start in only if not any(name.startswith(start) for name in cases)]:
        raise click.UsageError(f"no case begins with {unknown[0]!r}; there are {', '.join(cases)}")
    chosen = [name for name in cases if name.startswith(only or "")]
    if only:
        cases = {name: case._replace(most_texts=None) for name, case in cases.items()}
    documents, rows = read_corpus(corpus), []
    if any(len(document.annotations) != 1 for document in documents):
        raise click.UsageError("CORPUS needs one annotator for each text; `nerkit merge` gives one")
    for figures in time_commands(documents, cases, chosen, sizes or list(usual), embeddings):
        rows.append(figures)
        click.echo("  ".join(map(str, _row(figures))), err=True)
    rows.sort(key=lambda figures: chosen.index(figures["case"]))
    if as_json:
        print_json(rows)
    else:
        header = ("case", "texts", "wall, s", "CPU, s", "function: wall", "CPU", "MB")
        print_table(header, map(_row, rows))


if __name__ == "__main__":
    main()
