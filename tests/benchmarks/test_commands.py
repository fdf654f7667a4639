import json
import pkgutil

import click
import pytest
from click.testing import CliRunner

from nerkit.formats import write_corpus
from nerkit_tools import cli
from nerkit_tools.benchmarks.command_cases import CASES, STREAMING, UNTIMED, Case
from nerkit_tools.benchmarks.command_inputs import multiplied
from nerkit_tools.benchmarks.commands import main, time_commands
from nerkit_tools.experiments.duplicates import copy_groups
from nerkit_tools.sample import sample_gold


def commands(group=cli.main, prefix=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def test_every_command_has_a_case_with_its_own_options():
    cases = [case for name, case in {**CASES, **STREAMING}.items() if name != "help"]
    for name, command in commands():
        own = [case for case in cases if f"{case.arguments} ".startswith(f"{name} ")]
        assert bool(own) != (name in UNTIMED), name
        options = {option for parameter in command.params for option in parameter.opts}
        for case in own:
            assert {word for word in case.arguments.split() if word[0] == "-"} <= options, name
            assert callable(pkgutil.resolve_name(case.function))


def test_chosen_cases_run_after_those_that_they_need(tmp_path):
    write_corpus(sample_gold(), tmp_path / "gold.json")
    arguments = [str(tmp_path / "gold.json"), "--only", "compare", "--size", "12", "--json"]
    (row,) = json.loads(CliRunner().invoke(main, arguments, catch_exceptions=False).stdout)
    assert (row["case"], row["texts"]) == ("compare", 12)
    assert 0 < row["function_cpu"] < row["cpu"]
    assert 0 < row["function_wall"] < row["wall"]


def test_memory_is_the_commands_and_not_the_benchmarks():
    ballast = b"x" * 200_000_000
    (row,) = time_commands(sample_gold(), CASES, ["help"], [1])
    assert 5 < row["megabytes"] < len(ballast) / 2e6


@pytest.mark.parametrize(
    ("case", "message"),
    [(Case("score a b"), "failed"), (Case("--help", "nerkit.scoring:score"), "did not call")],
)
def test_a_case_that_does_not_do_its_work_gives_no_figure(case, message):
    with pytest.raises(click.ClickException, match=message):
        list(time_commands(sample_gold(), {"a": case}, ["a"], [1]))


def test_copies_of_the_corpus_are_new_texts_with_the_same_offsets():
    gold = sample_gold()
    more = list(multiplied(gold, 3 * len(gold)))
    assert len(set(copy_groups([document.text for document in more]))) == len(more)
    shapes = [(len(document.text), document.annotations) for document in gold]
    assert [(len(document.text), document.annotations) for document in more] == 3 * shapes
