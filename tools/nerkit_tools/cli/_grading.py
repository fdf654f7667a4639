"""The options and the printed verdict of the commands that grade zips."""

import logging
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from nerkit.settings import Settings
from nerkit.settings.profile import Profile
from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._output import print_score, print_table, say

if TYPE_CHECKING:
    from nerkit.documents import Document
    from nerkit_tools.grading.verdict import Verdict

_LOG_LINES, _LOG_BYTES = 12, 4000


def _gigabytes(_: click.Context, __: click.Parameter, size: str | None) -> float | None:
    if size is None:
        return None
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) *([kmgt])(i?)b?", size.strip().lower())):
        raise click.BadParameter("give a size with its unit, such as 16GB or 512MiB")
    return float(match[1]) * (1024 if match[3] else 1000) ** ("kmgt".index(match[2]) + 1) / 1e9


_PATH = click.Path(exists=True)
_OPTIONS = (
    click.option("--train", type=_PATH, help="The corpus to train on."),
    click.option("--test", type=_PATH, help="The corpus to score on. Default: a part of --train."),
    click.option("--minutes", type=float, help="The time limit. Default: the contest's."),
    click.option(
        "--memory",
        metavar="SIZE",
        callback=_gigabytes,
        help="The memory limit, such as 4GB. Default: the contest's.",
    ),
    click.option("--embeddings", type=_PATH, help="A folder like the grader's /embeddings."),
    click.option(
        "--python", metavar="PATH", help="Run zips with it. Default: grader-env's Python."
    ),
    corpus_options,
)


def grading_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def grading_arguments(settings: Settings, options: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments of ``check``, ``submit`` and ``leaderboard`` for these options."""
    from nerkit.formats import read_corpus

    def corpus(name: str) -> "list[Document] | None":
        reading = {"types": options["types"], "encoding": options["encoding"]}
        return None if options[name] is None else read_corpus(options[name], **reading)

    return {
        "profile": _limited(settings, minutes=options["minutes"], memory_gb=options["memory"]),
        "train": corpus("train"),
        "test": corpus("test"),
        "embeddings": options["embeddings"],
        "python": options["python"],
    }


def _limited(settings: Settings, **limits: float | None) -> Profile:
    given = {name: limit for name, limit in limits.items() if limit is not None}
    return settings.changed(profile=given).profile


def print_verdict(verdict: "Verdict") -> None:
    for warning in verdict.warnings:
        logging.getLogger(__name__).warning("%s", warning)
    if verdict.score:
        print_score(verdict.score)
        click.echo()
    _print_limits(verdict)
    click.echo()
    facts = {
        "phases": ", ".join(f"{name} {took:.1f} s" for name, took in verdict.phases.items()),
        "tagger": verdict.tagger,
        "encoder": verdict.tagger and (verdict.encoder or "none"),
        "vectors": verdict.vectors,
        "versions": _versions(verdict),
        "network": verdict.network,
        "log": verdict.log,
        "run": verdict.run,
    }
    for name, fact in facts.items():
        if fact:
            say(f"{name + ':':10}{fact}")
    if verdict.problems and verdict.log:
        _print_log_end(verdict)
    click.echo()
    for problem in verdict.problems:
        say(f"{problem.rule}: {problem.message}")
    for reason in verdict.fallbacks:
        say(f"fell back: {reason}")
    rules = ", ".join(dict.fromkeys(problem.rule for problem in verdict.problems))
    note = f" ({rules})" if rules else ""
    if verdict.ok and not verdict.score:
        note = "; give --train to run the zip"
    elif verdict.ok and verdict.interpreter.differences:
        note = ", but on other versions than the grader's"
    say(f"verdict: {verdict.status}{note}")


def _print_limits(verdict: "Verdict") -> None:
    profile = verdict.profile
    figures = {
        "size": (f"{verdict.size / 1e6:.2f} MB", f"{profile.zip_mb:g} MB"),
        "time": (f"{verdict.seconds or 0:.1f} s", f"{60 * profile.minutes:g} s"),
        "memory": (f"{(verdict.peak_memory or 0) / 1e9:.2f} GB", f"{profile.memory_gb:.3g} GB"),
    }
    print_table(
        ("", "used", "limit", "headroom, %"),
        ((name, *figures[name], left) for name, left in verdict.headroom().items()),
    )


def _versions(verdict: "Verdict") -> str:
    if differences := verdict.interpreter.differences:
        return f"not the grader's ({', '.join(differences)}); `nerkit grader-env` builds those"
    return f"the grader's (Python {verdict.interpreter.version} and the pinned packages)"


def _print_log_end(verdict: "Verdict") -> None:
    assert verdict.log
    with verdict.log.open("rb") as log:
        log.seek(max(0, verdict.log.stat().st_size - _LOG_BYTES))
        for line in log.read().decode(errors="replace").splitlines()[-_LOG_LINES:]:
            say(f"  | {line}")
