import json
import sys
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit.errors import InputError
from nerkit.formats import write_corpus
from nerkit.settings.profile import Profile
from nerkit_tools.cli import main
from nerkit_tools.history import History, file_hash
from nerkit_tools.packing.pack import pack
from nerkit_tools.submitting.submit import submit
from nerkit_tools.submitting.uploads import confirm_upload, last_upload, uploads_left
from toy_zips import NOTHING, TEST, TRAIN, corpus, toy_zip


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def submit_toy(test=TEST, profile=None, **code):
    path = toy_zip(Path("toy.zip"), **code)
    return submit(TRAIN, test, ready_zip=path, python=sys.executable, profile=profile)


def add_submission(uploaded=None):
    run = History().record("submission", keep_zip=toy_zip(Path("toy.zip"))).id
    if uploaded:
        History().mark_uploaded(run, uploaded)


def test_from_packing_to_the_servers_score():
    def nerkit(*arguments):
        return CliRunner().invoke(main, ["submit", *arguments])

    write_corpus(TRAIN, "train.json")
    write_corpus(TEST, "test.json")
    result = nerkit("--train", "train.json", "--test", "test.json", "--tagger", "dictionary")
    assert result.exit_code == 0, result.output
    (submission,) = History().submissions()
    assert f"upload: {submission.zip}" in result.stdout
    assert submission.uploaded is None
    assert "confirm the upload first" in nerkit("--server-score", "81.5").stderr
    nerkit("--uploaded")
    nerkit("--uploaded")
    listed = json.loads(nerkit("--server-score", "81.5", "--json").stdout)
    assert (listed["uploads_left"], listed["counts"]) == (4, submission.run.id)
    assert [(row["local"], row["server"]) for row in listed["submissions"]] == [(100, 81.5)]
    CliRunner().invoke(main, ["pack", "-o", "again.zip", "--tagger", "dictionary"])
    assert file_hash("again.zip") == file_hash(submission.zip) != file_hash(pack("best.zip"))


@pytest.mark.parametrize(
    "code",
    [{"train": "1 / 0"}, {"methods": "def nerkit_summary(self): return {'fallbacks': ['x']}"}],
)
def test_nothing_is_kept_unless_the_check_passed(code):
    assert submit_toy(**code).submission is None
    assert History().submissions() == []
    assert [run.kind for run in History().runs()] == ["check"]


def test_limits_cannot_be_loosened():
    with pytest.raises(InputError, match="looser"):
        submit_toy(profile=Profile(minutes=31))


@pytest.mark.parametrize(("test", "reruns"), [(TEST, 0), (corpus("Пензе"), 1)])
def test_a_worse_zip_is_warned_of_also_on_new_texts(test, reruns, caplog):
    submit_toy()
    confirm_upload(History(), Profile())
    assert submit_toy(test, predict=NOTHING).gain.value == -100
    assert "100.0 points worse than the last upload (run 1), and" in caplog.text
    assert len(History().runs("check")) == reruns
    assert last_upload(History()).run.id == 1


def test_a_sixth_upload_in_a_week_is_refused():
    for days in (8, 6, 3, 2, 1):
        add_submission(datetime.now() - timedelta(days))
    add_submission()
    confirm_upload(History(), Profile())
    add_submission()
    for action in (submit_toy, lambda: confirm_upload(History(), Profile())):
        with pytest.raises(InputError, match="5 uploads are spent"):
            action()
    assert uploads_left(History(), Profile(), datetime.now() + timedelta(1.1)) == 1


def test_a_week_can_start_on_the_contests_day():
    sunday_night = datetime(2021, 11, 7, 23)
    add_submission(sunday_night)
    monday = sunday_night + timedelta(hours=2)
    profiles = (Profile(), Profile(week_starts="monday"), Profile(week_starts="sunday"))
    assert [uploads_left(History(), profile, monday) for profile in profiles] == [4, 5, 4]
