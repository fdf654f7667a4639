import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.text.spans import Entity
from nerkit_tools.history import History, corpus_hash, file_hash, score_texts, scored_texts
from nerkit_tools.sample import sample_corpus, sample_gold

TEXTS = scored_texts(
    [Document("№1", "Иван\0 \ud83d\r\n"), Document("2", "")],
    [[(0, 4, "PERSON")], []],
    [[Entity(0, 4, "PERSON", 0.5)], []],
)


def test_a_run_comes_back_as_recorded(tmp_path):
    figures = {"score": score_texts(TEXTS), "seconds": 1.5, "settings": {"seed": 3}}
    History(tmp_path).record("check", texts=TEXTS, **figures)
    (run,) = History(tmp_path).runs()
    assert figures.items() <= vars(run).items()
    assert History(tmp_path).texts(run.id) == TEXTS


def test_a_corpus_comes_back_with_its_annotators(tmp_path):
    History(tmp_path).keep_corpus(sample_corpus())
    assert History(tmp_path).corpus(corpus_hash(sample_corpus())) == sample_corpus()
    assert History(tmp_path).corpus(corpus_hash(sample_gold())) == []


def test_a_submission_keeps_its_zip(tmp_path):
    history, source = History(tmp_path), tmp_path / "a.zip"
    source.write_bytes(b"first")
    run = history.record("submission", keep_zip=source)
    source.write_bytes(b"second")
    assert history.submissions()[0].uploaded is None
    history.mark_uploaded(run.id)
    history.set_server_score(run.id, 81.5)
    (kept,) = history.submissions()
    assert (kept.zip.read_bytes(), kept.zip_hash) == (b"first", file_hash(kept.zip))
    assert kept.server_score == 81.5 and kept.uploaded >= run.created


def test_an_interrupted_write_leaves_nothing(tmp_path):
    def interrupted():
        yield TEXTS[0]
        raise KeyboardInterrupt

    history = History(tmp_path)
    for before in (0, 1):
        with pytest.raises(KeyboardInterrupt):
            history.record("cv", texts=interrupted())
        assert len(history.runs()) == before
        history.record("cv")


def test_processes_record_at_once(tmp_path):
    code = (
        "import sys\nfrom nerkit_tools.history import History\nprint(flush=True)\ninput()\n"
        "for _ in range(25): History().record('cv', label=sys.argv[1])"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": tmp_path}
    writers = [subprocess.Popen([sys.executable, "-c", code, name], **pipes) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate()
    assert sorted(run.label for run in History(tmp_path).runs()) == sorted("abc" * 25)


def test_a_newer_or_damaged_history_is_named_and_left_alone(tmp_path):
    history = History(tmp_path)
    history.record("cv")
    sqlite3.connect(history.path).execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="format 99, newer"):
        history.runs()
    history.path.write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="damaged"):
        history.record("cv")
    assert history.path.read_bytes() == b"not a database" * 100


def test_a_row_of_the_wrong_shape_is_named_as_damage(tmp_path):
    history = History(tmp_path)
    history.record("cv", texts=TEXTS)
    with sqlite3.connect(history.path) as database:
        database.execute("UPDATE predictions SET reference = '[[0.4]]'")
    with pytest.raises(InputError, match="damaged"):
        history.texts(1)


def test_format_1_still_opens(tmp_path):
    history = History(tmp_path)
    history.folder.mkdir()
    shutil.copy(Path(__file__).parent / "fixtures" / "history-1.sqlite", history.path)
    cv, _ = history.runs()
    assert score_texts(history.texts(cv.id)) == cv.score
    assert corpus_hash(history.corpus(cv.corpus_hash)) == cv.corpus_hash
    assert [entry.server_score for entry in history.submissions()] == [50.0]
    assert history.record("check").id == 3


def test_the_corpus_hash_sees_labels_but_not_order():
    assert corpus_hash(sample_gold()) == corpus_hash(sample_gold()[::-1])
    assert corpus_hash(sample_gold()) != corpus_hash(sample_corpus())
