import json
import sys
from pathlib import Path

from click.testing import CliRunner

from nerkit.formats import write_corpus
from nerkit_tools.cli import main
from toy_zips import FIRST_WORD, NOTHING, TEST, TRAIN, toy_zip


def test_zips_are_ranked_beside_a_baseline_and_broken_ones_spoil_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(TRAIN, "train.json")
    write_corpus(TEST, "test.json")
    Path("zips").mkdir()
    Path("zips/<b>broken.zip").write_text("not a zip")
    toy_zip("zips/crash.zip", train="raise ValueError('<script>')")
    toy_zip("zips/half.zip", predict=FIRST_WORD + "[:5] + [set()] * 5")
    toy_zip("zips/leak.zip", {"resources/include/corpora/a.json": json.dumps([[TEST[0].text, {}]])})
    toy_zip("zips/nothing.zip", predict=NOTHING)
    toy_zip("zips/right.zip")
    options = "zips --train train.json --test test.json --baselines dictionary -o board.html --json"
    result = CliRunner().invoke(main, ["leaderboard", *options.split(), "--python", sys.executable])
    assert result.exit_code == 0, result.output
    entries = json.loads(result.stdout)["entries"]
    assert [(entry["rank"], entry["name"]) for entry in entries] == [
        (1, "right.zip"),
        (1, "baseline: dictionary"),
        (3, "half.zip"),
        (4, "nothing.zip"),
        (None, "<b>broken.zip"),
        (None, "crash.zip"),
        (None, "leak.zip"),
    ]
    score, behind = entries[2]["score"], entries[2]["behind"]
    assert score["low"] < 200 / 3 < score["high"]
    assert 0 < behind["low"] < 100 / 3 < behind["high"]
    page = Path("board.html").read_text("utf-8")
    assert "&lt;b&gt;broken.zip" in page and "&lt;script&gt;" in page and "66.7" in page
