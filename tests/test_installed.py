"""Every command of an installed nerkit with no extra. scripts/test-installed sets this up.

All the paths have spaces and Cyrillic letters.
"""

import http.server
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import pytest

import command_reference
import nerkit

NERKIT = os.environ.get("NERKIT_INSTALLED")
ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not NERKIT, reason="run scripts/test-installed")
SCRIPT = """
sample --first 20 -o 'мой корпус.json'
sample --last 3 --gold -o 'мои тексты'
agreement 'мой корпус.json'
merge 'мой корпус.json' -o 'общая разметка.json'
convert 'общая разметка.json' -o 'общая разметка.conll'
include 'мои слова.txt'
train 'мой корпус.json' -o 'моя модель'
tag 'моя модель' 'мой корпус.json' -o 'мои ответы.json' --jobs 2
score 'общая разметка.json' 'мои ответы.json'
cv 'мой корпус.json' --folds 2 --tagger dictionary
cv 'мой корпус.json' --folds 2 --tagger dictionary --merge union
runs
compare 1 2
report -o 'мой отчёт.html'
tune 'мой корпус.json' --folds 2 --trials 1 --tagger bilstm-crf -o 'мои настройки.json'
pack -o 'все работы/моя работа.zip' --tagger bilstm-crf --include 'моя модель'
check 'все работы/моя работа.zip' --train 'мои тексты' --python '{python}'
pack -o 'все работы/моя работа.zip' --tagger dictionary
leaderboard 'все работы' --train 'мой корпус.json' --baselines none -o 'моя таблица.html'
submit --tagger dictionary --train 'мой корпус.json'
submit --uploaded
anonymize 'моя модель' 'мои тексты' -o 'без имён' --key 'мой ключ.json' --review 'обзор .html'
restore 'мой ключ.json' 'без имён' -o 'с именами'
names fit 'мои решения' -o 'мой порог'
names train 'мои решения' -o 'моя сеть' --minutes 0.1
names group 'мои решения' -o 'мои группы.jsonl' --model 'мой порог' --dendrogram 'древо .html'
names score 'мои решения' 'мои группы.jsonl'
codes sample -o 'мои законы'
codes train 'мои законы/laws.csv' --model linear -o 'мой кодер'
codes predict 'мой кодер' 'мои законы/new.csv' -o 'мои коды.tsv'
codes score 'мои законы/new.csv' 'мои коды.tsv'
codes compare 'мои законы/laws.csv' --model linear --model knn
""".strip().splitlines()
TENSORFLOWS_NOISE = r"(?m)^[EIW]\d{4} |^\d{4}-\d\d-\d\d |absl|oneDNN|cuda"


def run(line, code=0):
    done = subprocess.run([NERKIT, *shlex.split(line)], capture_output=True, encoding="utf-8")
    assert done.returncode == code, f"{line}\n{done.stdout}{done.stderr}"
    assert not re.search(f"{TENSORFLOWS_NOISE}|Traceback|Warning", done.stderr), done.stderr
    return done


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    assert not Path(nerkit.__file__).is_relative_to(ROOT)
    for name in ("моя папка", "мои черновики"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "моя папка")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "мои черновики"))


def test_every_command_works():
    run("init")
    settings = {"bilstm": {"hidden": 8, "epochs": 2}, "merge": {"method": "majority"}}
    Path("resources/settings.json").write_text(json.dumps(settings))
    Path("мои слова.txt").write_text("Анна\n", "utf-8")
    shutil.copytree(ROOT / "docs/ruling/anotadas", "мои решения")
    for line in SCRIPT:
        run(line.format(python=sys.executable))
    tested = ("init", "grader-env", "download", *SCRIPT)
    for name in command_reference.commands():
        assert any(line.startswith(name) for line in tested), f"{name} is not run here"


def test_asking_for_an_encoder_names_the_install_command():
    run("sample --first 5 -o corpus.json")
    run("codes sample -o laws")
    Path("encoder").mkdir()
    for line in (
        "train corpus.json -o model --tagger transformer",
        "train corpus.json -o model --encoder encoder",
        "codes train laws/laws.csv -o coder --model transformer",
        f"tag '{ROOT}/tests/fixtures/ensemble-1' corpus.json",
    ):
        assert 'pip install "torch' in run(line, 1).stderr.splitlines()[-1]


def test_download_reads_an_archive_from_a_local_server():
    with zipfile.ZipFile("nerel.zip", "w") as archive:
        for part in ("train", "dev"):
            archive.writestr(f"NEREL-master/NEREL-v1.1/{part}/1.txt", "Анна ушла.")
            archive.writestr(f"NEREL-master/NEREL-v1.1/{part}/1.ann", "T1\tPERSON 0 4\tАнна\n")
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run(f"download nerel -o 'мои данные' --url http://127.0.0.1:{server.server_port}/nerel.zip")
        server.shutdown()
    assert len(nerkit.read_corpus("мои данные/nerel-dev.json")) == 1


def test_pack_needs_no_contest_folder_and_its_zip_passes():
    if os.environ.get("CI") == "true":  # elsewhere, it would build gigabytes unasked
        assert Path(run("grader-env").stdout.strip()).exists()
    run("sample -o corpus.json")
    run("pack -o entry.zip --tagger dictionary")
    assert json.loads(run("check entry.zip --train corpus.json --json").stdout)["score"] > 0
