import functools
import http.server
import threading
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit.errors import NerkitError
from nerkit.formats import read_corpus
from nerkit_tools.cli import main
from nerkit_tools.corpora import nerel

NEWS = Path(__file__).parents[3] / "shared" / "data" / "news-ru"
FILES = {
    "a.txt": "Фонд Ивана в Туле".encode(),
    "a.ann": (
        "T1\tORGANIZATION 0 10\tФонд Ивана\nT2\tPERSON 5 10\tИвана\nT3\tCITY 13 17\tТуле"
    ).encode(),
    "faulty.txt": b"text",
    "faulty.ann": b"T1\tPERSON 0 4\tother",
}


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Serve files on loopback as each part of a zip laid out like the repository's."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

        def serve(files, parts=("train", "dev", "test")):
            with zipfile.ZipFile(tmp_path / "master.zip", "w") as archive:
                for name, content in files.items():
                    for part in parts:
                        archive.writestr(f"NEREL-master/NEREL-v1.1/{part}/{name}", content)
                    archive.writestr(f"NEREL-master/NEREL-v1.0/train/old-{name}", content)
            return f"http://127.0.0.1:{server.server_port}/master.zip"

        yield serve
        server.shutdown()


def test_train_and_dev_become_contest_json(serve, tmp_path):
    arguments = ["download", "nerel", "-o", str(tmp_path / "out"), "--url", serve(FILES)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert "do not match their annotations left out: 1" in result.stderr
    assert "Loukachevitch" in result.stderr
    written = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in written] == ["nerel-dev.json", "nerel-train.json"]
    for path in written:
        (document,) = read_corpus(path)
        assert document.annotations == {"gold": {(0, 10, "ORGANIZATION")}}


@pytest.mark.skipif(not NEWS.exists(), reason="the public corpora are absent")
def test_the_published_dev_part_gives_the_reference_conversion(serve, tmp_path):
    files = {path.name: path.read_bytes() for path in (NEWS / "dev-brat").iterdir()}
    nerel.download_nerel(tmp_path, url=serve(files, ("train", "dev")))
    made, reference = read_corpus(tmp_path / "nerel-dev.json"), read_corpus(NEWS / "dev.json")
    assert {d.id: d for d in made} == {d.id: d for d in reference}


@pytest.mark.parametrize(
    ("fault", "message"),
    [("absent", "404"), ("cut", "whole zip"), ("no dev", "v1.1/dev"), ("huge", "limit of 100")],
)
def test_a_bad_download_writes_nothing(serve, tmp_path, monkeypatch, fault, message):
    url = serve(FILES, ("train",) if fault == "no dev" else ("train", "dev"))
    archive = tmp_path / "master.zip"
    if fault == "absent":
        archive.unlink()
    elif fault == "cut":
        archive.write_bytes(archive.read_bytes()[:300])
    elif fault == "huge":
        monkeypatch.setattr(nerel, "MAX_BYTES", 100)
    with pytest.raises(NerkitError, match=message):
        nerel.download_nerel(tmp_path / "out", url=url)
    assert not (tmp_path / "out").exists()
