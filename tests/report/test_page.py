import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.formats import write_corpus
from nerkit.text.spans import Span
from nerkit_tools.cli import main
from nerkit_tools.history import History, ScoredText, score_texts
from nerkit_tools.report import write_report
from nerkit_tools.sample import sample_gold

MARKUP = "</script><!--<script><img src=x onerror='document.title=1'>\"&amp;"
TEXT = "😀 Иван Петров из ВТБ вчера видел Олега. " + MARKUP
GOLD = (Span(2, 13, "PERSON"), Span(17, 20, "ORGANIZATION"), Span(21, 26, MARKUP))
FOUND = (Span(2, 6, "PERSON"), Span(17, 20, "PERSON"), Span(33, 38, "PERSON"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def opened(browser):
    """Open report.html, which must raise no error and ask for no other file."""
    page, faults = browser.new_page(), []
    address = Path("report.html").resolve().as_uri()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == address or faults.append(request.url))

    def opened():
        page.goto(address)
        return page

    yield opened
    page.close()
    assert faults == []


def record(texts, kind="cv", **fields):
    return History().record(kind, texts=texts, score=score_texts(texts), **fields)


def test_errors_are_highlighted_and_filtered_and_markup_stays_text(opened):
    record([ScoredText(MARKUP, TEXT, GOLD, FOUND)], label=MARKUP, seconds=1)
    labels = {MARKUP: frozenset(GOLD), "b": frozenset(FOUND)}
    write_corpus([Document(MARKUP, TEXT, labels)], "corpus.json")
    CliRunner().invoke(main, ["report", "--corpus", "corpus.json"], catch_exceptions=False)
    page = opened()
    assert page.locator("img").count() == 0
    assert page.title() == f"Run 1: cv of {MARKUP}"
    assert page.locator("#texts p").text_content() == TEXT
    assert page.locator("#readings h3").all_text_contents() == [MARKUP, "b"]
    assert MARKUP in page.locator("#reliability th").all_text_contents()

    def marked(selector):
        return "".join(page.locator(f"#texts {selector}").all_text_contents())

    assert marked(".boundary.underlined") == "Иван Петров"
    assert marked(".boundary.shaded") == "Иван"
    assert (marked(".type"), marked(".missed"), marked(".spurious")) == ("ВТБ", "вчера", "Олега")
    page.uncheck("input[value=missed]")
    assert (marked(".missed"), page.inner_text("#found")) == ("", "errors: 3, texts: 1")
    page.select_option("#type", "ORGANIZATION")
    assert (marked(".type"), marked(".boundary")) == ("ВТБ", "")
    page.fill("#search", "олег")
    assert page.locator("#texts article").count() == 0


def test_figures_weeks_and_limits(opened):
    Path("s.zip").touch()
    texts = [ScoredText("a", TEXT, GOLD[:2], (GOLD[0], FOUND[1], FOUND[2]))]
    record(texts, seconds=600, details={"folds": {"0": {"seconds": 120}, "1": {"seconds": 480}}})
    limits = {"limits": {"seconds": 60, "memory": 2e9}}
    costs = {"seconds": 90, "peak_memory": 10**9, "details": limits}
    History().set_server_score(record(texts, "submission", keep_zip="s.zip", **costs).id, 31.5)
    write_report("report.html")
    page = opened()
    assert page.inner_text("#score") == "25.0"
    rows = [row.split() for row in page.locator("#confusion tbody tr").all_inner_texts()]
    assert rows == [
        ["ORGANIZATION", "0", "+0", "1", "0"],
        ["PERSON", "0", "1", "+0", "0"],
        ["nothing", "0", "1"],
    ]
    assert page.locator("#weeks circle").count() == 3
    assert "31.5" in page.locator(".series-server circle").text_content()
    assert page.locator("#costs .bad").all_inner_texts() == ["1.50 of 1 min"]
    assert "1.00 of 2 GB" in page.inner_text("#costs")
    assert "8.00 of 30 min" in page.inner_text("#costs")


def test_a_thousand_texts_open_at_once(opened):
    sample = [(d.text * 5, tuple(sorted(d.annotations["gold"]))) for d in sample_gold()[:50]] * 20
    record([ScoredText(str(n), t, spans, spans[2:]) for n, (t, spans) in enumerate(sample)])
    write_report("report.html")
    page = opened()
    assert page.evaluate("performance.getEntriesByType('navigation')[0].duration") < 5000
    assert page.inner_text("#found") == "errors: 2000, texts: 1000"
    assert page.locator("#texts article").count() == 10
    page.click("#more")
    assert page.locator("#texts article").count() == 20


def test_two_files_need_no_history():
    write_corpus([Document("a", TEXT, {"gold": GOLD[:2]})], "gold.json")
    write_corpus([Document("a", TEXT, {"x": GOLD[:1]})], "predicted.json")
    write_report("report.html", gold="gold.json", predicted="predicted.json")
    assert '<b id="score">50.0</b>' in Path("report.html").read_text("utf-8")
    assert not Path(".nerkit").exists()


def test_without_a_scored_run_it_says_what_to_do():
    with pytest.raises(InputError, match="run `nerkit cv`"):
        write_report("report.html")
