import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import nerkit
from nerkit.annotators import reference
from nerkit.documents import Document
from nerkit.formats import read_corpus, write_corpus
from nerkit.text.spans import Span
from nerkit_tools.cli import main
from nerkit_tools.corpora.highlighting import highlighted
from nerkit_tools.corpora.tagging import tag_files
from nerkit_tools.sample import sample_corpus
from test_parallel import cluster  # noqa: F401 (a fixture)

IVAN, BANK = Span(0, 4, "PERSON"), Span(7, 10, "ORGANIZATION")
GOLD = [
    Document("a", "Иван в ВТБ", {"gold": frozenset([IVAN, BANK])}),
    Document("b", "Иван спит", {"gold": frozenset([IVAN])}),
]


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(GOLD, "gold.json")
    nerkit.train(GOLD * 3, nerkit.Settings(tagger="dictionary")).save("model")


def scored(predicted, *options):
    write_corpus(predicted, "predicted.jsonl")
    return run("score", "gold.json", "predicted.jsonl", "--json", *options)


def test_score_pairs_texts_by_content_not_by_order_or_id():
    swapped = [
        Document("a", GOLD[1].text, {"x": {IVAN}}),
        Document("b", GOLD[0].text, {"x": {BANK}}),
    ]
    figures = json.loads(scored(swapped).stdout)
    assert figures["types"]["ORGANIZATION"]["f1"] == 100
    assert figures["score"] == pytest.approx((100 + 200 / 3) / 2)
    assert json.loads(scored(swapped, "--types", "ORGANIZATION").stdout)["score"] == 100


def test_missing_and_extra_texts_are_refused_or_counted():
    predicted = [GOLD[0], Document("z", "Иван иной", {"gold": {IVAN}})]
    refused = scored(predicted)
    assert refused.exit_code == 1
    assert "1 gold texts have no predictions (the first is 'b')" in refused.stderr
    assert "1 predicted texts are not in the gold corpus" in refused.stderr
    person = json.loads(scored(predicted, "--partial").stdout)["types"]["PERSON"]
    assert (person["precision"], person["recall"]) == (100, 50)


def test_a_changed_text_is_always_refused():
    result = scored([GOLD[0], Document("b", "Иван  спит", {"gold": {IVAN}})], "--partial")
    assert result.exit_code == 1
    assert "text 'b' differs from the gold one at character 5" in result.stderr


def test_several_annotators_are_merged_into_gold():
    corpus = sample_corpus()[:10]
    write_corpus(corpus, "gold.json")
    pairs = zip(corpus, reference(corpus), strict=True)
    merged = [Document(document.id, document.text, {"x": spans}) for document, spans in pairs]
    assert json.loads(scored(merged).stdout)["score"] == 100


def test_the_metric_is_the_contest_folders():
    Path("solution.py").touch()
    Path("resources").mkdir()
    Path("resources/settings.json").write_text('{"profile": {"metric": "micro"}}')
    no_bank = [Document(document.id, document.text, {"x": {IVAN}}) for document in GOLD]
    assert json.loads(scored(no_bank).stdout)["score"] == pytest.approx(80)


def test_score_loads_no_numerical_library():
    code = (
        "import sys; from nerkit_tools.cli import main;"
        "main(['score', 'gold.json', 'gold.json'], standalone_mode=False);"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.parametrize("output", ["out.json", "out.jsonl", "out.conll", "out"])
def test_tagged_texts_can_be_scored(output):
    assert "3 entities in 2 texts" in run("tag", "model", "gold.json", "-o", output).stdout
    assert json.loads(run("score", "gold.json", output, "--json").stdout)["score"] == 100


def test_tag_indexes_files_as_given():
    Path("мои тексты").mkdir()
    Path("мои тексты/a.txt").write_bytes("\ufeff😀\r\nИван".encode())
    Path("мои тексты/b.txt").write_bytes(b"")
    run("tag", "model", "мои тексты", "-o", "out.json")
    first, second = read_corpus("out.json")
    assert first.confidences == {(4, 8, "PERSON"): 1.0}
    assert second.annotations == {"nerkit": set()}


def test_tag_highlights_and_texts_cannot_steer_the_terminal():
    assert "[Иван PERSON] в [ВТБ ORGANIZATION]" in run("tag", "model", "gold.json").stdout
    shown = highlighted(Document("\x1b[2J", "Иван\x1b]0;x\x07\r\x9b", {"x": {IVAN}}))
    assert click.style("[Иван", fg="cyan", bold=True) in shown
    assert not set(click.unstyle(shown)) & set("\x1b\x07\r\x9b")
    assert "\x1b[2J" not in shown


def many_texts(count):
    write_corpus((Document(str(n), f"{n} Иван " + "я" * 300) for n in range(count)), "many.jsonl")
    return ["many.jsonl"]


def test_tagging_takes_flat_memory():
    peaks = []
    for count in (2000, 5000):
        inputs = many_texts(count)
        tracemalloc.start()
        tag_files("model", inputs, "out.json")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


def test_two_jobs_write_what_one_does():
    inputs = many_texts(600)
    tag_files("model", inputs, "one.json")
    tag_files("model", inputs, "two.json", jobs=2)
    assert Path("one.json").read_bytes() == Path("two.json").read_bytes()
    assert len(read_corpus("two.json")) == 600


def test_a_cluster_tags_every_text_though_a_worker_is_killed(cluster):  # noqa: F811
    address, workers = cluster
    inputs = many_texts(4000)
    tag_files("model", inputs, "here.json")
    tag_files("model", inputs, "there.json", cluster=address, on_text=lambda _: workers[0].kill())
    assert workers[0].wait(5) != 0
    assert Path("here.json").read_bytes() == Path("there.json").read_bytes()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_bad_record_far_into_the_input_leaves_the_old_output(jobs):
    with Path(many_texts(1500)[0]).open("a") as file:
        file.write("{broken\n")
    Path("out.json").write_text("old")
    result = run("tag", "model", "many.jsonl", "-o", "out.json", "-j", jobs)
    assert result.exit_code == 1
    assert "record 1501" in result.stderr
    assert Path("out.json").read_text() == "old"


@pytest.mark.parametrize(
    "arguments",
    [
        ("convert", "gold.json", "-o", "./gold.json", "--types", "PERSON"),
        ("tag", "model", "gold.json", "-o", "gold.json"),
        ("tag", "model", ".", "-o", "gold.json"),
    ],
)
def test_an_input_is_never_overwritten(arguments):
    assert "among the inputs" in run(*arguments).stderr
    assert read_corpus("gold.json") == GOLD


def test_convert_can_keep_outermost_spans_of_some_types():
    spans = {IVAN, Span(0, 6, "PERSON"), Span(0, 10, "EVENT")}
    write_corpus([Document("a", "Иван в ВТБ", {"gold": spans})], "nested")
    result = run(
        "convert", "nested", "-o", "flat.json", "--types", "PERSON", "--outermost", "--json"
    )
    assert json.loads(result.stdout) == {"texts": 1, "annotators": 1, "spans": 1}
    assert read_corpus("flat.json")[0].annotations == {"gold": {(0, 6, "PERSON")}}
