import json

import pytest
from click.testing import CliRunner

from nerkit.annotators import reference
from nerkit.formats import read_corpus, write_corpus
from nerkit.scoring import score
from nerkit_tools.cli import main
from nerkit_tools.sample import sample_corpus, sample_gold


@pytest.fixture
def corpus(tmp_path):
    write_corpus(sample_corpus(), tmp_path / "corpus.json")
    return tmp_path / "corpus.json"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_merge_writes_better_labels_than_a_vote(corpus, tmp_path):
    scores = []
    for options in ([], ["--method", "majority"]):
        assert run("merge", corpus, "-o", tmp_path / "out.json", *options).exit_code == 0
        merged = read_corpus(tmp_path / "out.json")
        assert all(set(each.confidences) == each.annotations["merged"] for each in merged)
        scores.append(score(reference(sample_gold()), reference(merged)).value)
    assert scores[0] > scores[1]


def test_merge_leaves_its_input_alone(corpus):
    before = corpus.read_bytes()
    assert "among the inputs" in run("merge", corpus, "-o", corpus).output
    assert corpus.read_bytes() == before


def test_texts_without_labels_are_refused(tmp_path):
    (tmp_path / "plain.txt").write_text("Nothing is marked here.")
    result = run("agreement", tmp_path / "plain.txt")
    assert result.exit_code == 1
    assert "no annotated texts" in result.output


def test_agreement_prints_what_its_json_holds(corpus):
    figures = json.loads(run("agreement", corpus, "--json").stdout)
    shown = run("agreement", corpus).stdout
    assert len(figures["pairs"]) == 3
    assert f"{figures['types'][0]['exact']:.1f}" in shown
    assert figures["texts"][0]["id"] in shown
    assert all(habit in shown for row in figures["annotators"] for habit in row["habits"])
