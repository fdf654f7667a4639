import time
from pathlib import Path

import pytest

from nerkit import NerkitError
from nerkit.contest import ContestSolution


@pytest.fixture
def solution(tmp_path):
    (tmp_path / "resources").mkdir()
    (tmp_path / "resources" / "settings.json").write_text('{"tagger": "dictionary"}')
    return ContestSolution(Path(tmp_path), 0.0)


def test_each_text_gets_a_set_of_plain_tuples(solution):
    solution.train([("Пришёл Иван.", {who: {(7, 11, "PERSON")} for who in "abc"})])
    found = solution.predict(["", "😀\r\nИван", "никого"])
    assert found == [set(), {(3, 7, "PERSON")}, set()]
    assert {type(entity) for entity in found[1]} == {tuple}
    assert solution.predict([]) == []


def test_an_empty_corpus_finds_nothing_and_says_so(solution):
    solution.train([])
    assert solution.predict(["Иван"]) == [set()]
    assert "no entities" in solution.nerkit_summary()["fallbacks"][0]


@pytest.mark.parametrize(
    "record",
    [
        ("text",),
        (5, {}),
        ("text", {"a": {(0, 9, "X")}}),
        ("text", {"a": [(0, 1)]}),
        ("text", {"a": 3}),
    ],
)
def test_a_malformed_record_is_named(solution, record):
    with pytest.raises(NerkitError, match="record 2"):
        solution.train([("fine", {}), record])


@pytest.mark.parametrize(
    ("age", "announced", "minutes"), [(5, "3", 3), (5, "90", 30), (4000, "", 30)]
)
def test_the_clock_runs_from_the_import_within_the_tightest_limit(
    tmp_path, monkeypatch, age, announced, minutes
):
    calls, started = [], time.monotonic() - age
    monkeypatch.setenv("NERKIT_MINUTES", announced)
    monkeypatch.setattr(
        "nerkit.contest.train",
        lambda _, settings, **rest: calls.append((settings.minutes, rest["started"])),
    )
    ContestSolution(tmp_path, started).train([])
    assert calls == [(minutes, started if age < 60 else None)]
