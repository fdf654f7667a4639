import json
import random
from pathlib import Path

import pytest
from click.testing import CliRunner
from sklearn.metrics import adjusted_rand_score, rand_score

from nerkit_tools.cli import main
from nerkit_tools.names.grouper import Grouper
from nerkit_tools.names.mentions import read_mentions
from nerkit_tools.names.scoring import pair_scores, score_groups


def run(command):
    return CliRunner().invoke(main, ["names", *command.split()], catch_exceptions=False)


def ari(grouped):
    return json.loads(run(f"score gold.jsonl {grouped} --json").stdout)["ari"]


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chance, lines = random.Random(0), []
    for number in range(40):
        text, mentions = "<i>", []
        for person in range(3):
            surname = "".join(chance.choices("бвгдклмнпрст", k=5)).title() + "ов"
            for ending in ("", "у"):
                mentions.append([len(text), len(text) + len(surname + ending), f"person {person}"])
                text += surname + ending + " и "
        lines.append(
            json.dumps({"id": f"<{number}>", "text": text, "mentions": mentions, "page": 7})
        )
    Path("gold.jsonl").write_text("\n".join(lines))


@pytest.mark.parametrize("seed", range(20))
def test_pair_scores_agree_with_scikit_learn(seed):
    chance = random.Random(seed)
    size = chance.randint(2, 9)
    truth, guess = ([chance.randrange(min(size, 3)) for _ in range(size)] for _ in range(2))
    expected = rand_score(truth, guess), adjusted_rand_score(truth, guess)
    assert pair_scores(truth, guess) == pytest.approx(expected)


def test_group_rewrites_only_the_people():
    run("group gold.jsonl -o out.jsonl --dendrogram tree.html")
    first = json.loads(Path("out.jsonl").read_text("utf-8").splitlines()[0])
    assert [mention[2] for mention in first["mentions"]] == ["P1", "P1", "P2", "P2", "P3", "P3"]
    assert (first["page"], ari("out.jsonl")) == (7, 1)
    assert "&lt;39&gt;" in Path("tree.html").read_text("utf-8")


def test_a_fitted_threshold_beats_a_poor_one():
    run("group gold.jsonl -o poor.jsonl --distance trigrams --threshold 0.01")
    run("fit gold.jsonl -o grouper --distance trigrams")
    run("group gold.jsonl -o fitted.jsonl --model grouper")
    assert ari("poor.jsonl") == 0 < 0.95 < ari("fitted.jsonl")


def test_the_network_learns_and_is_stored():
    assert run("train gold.jsonl -o network").exit_code == 0
    run("group gold.jsonl -o out.jsonl --model network")
    assert ari("out.jsonl") > 0.8


def test_letter_labels_give_the_grouping():
    Path("brat").mkdir()
    Path("brat/a.txt").write_text("Ana Gil, Soto, Gil, Ruiz")
    labels = ["AA 0 7\tAna Gil", "BB 9 13\tSoto", "AA 15 18\tGil", "JUEZ 20 24\tRuiz"]
    Path("brat/a.ann").write_text("".join(f"T{n}\t{line}\n" for n, line in enumerate(labels)))
    run("group brat -o out.jsonl")
    assert json.loads(run("score brat out.jsonl --json").stdout)["fully_right"] == 1


def test_a_bad_mention_is_named():
    Path("bad.jsonl").write_text(
        '{"text": "a", "mentions": []}\n{"text": "a", "mentions": [[0, 5]]}'
    )
    result = run("group bad.jsonl -o out.jsonl")
    assert result.exit_code == 1
    assert "line 2" in result.output
    assert not Path("out.jsonl").exists()


def test_the_fitted_threshold_is_as_good_as_any():
    texts = read_mentions(Path(__file__).parents[1] / "fixtures" / "mentions.jsonl")

    def ari(grouper):
        guessed = [grouper.group(text).people() for text in texts]
        return score_groups([text.people() for text in texts], guessed)["ari"]

    tried = [ari(Grouper("bag", step / 20)) for step in range(1, 20)]
    assert min(tried) < max(tried) <= ari(Grouper("bag").fitted(texts))
