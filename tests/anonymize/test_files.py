import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import nerkit
from nerkit import Document, Settings, Span
from nerkit_tools.cli import main

TEXT = "Истец Иван Петров <b>\r\nи Петрову, 5\xa0руб.\r\n"
DOCS = Path(__file__).parents[2] / "docs"


def run(command):
    return CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = Document("1", "Иван Петров", {"model": frozenset([Span(0, 11, "PERSON")])})
    nerkit.train([document] * 3, Settings(tagger="dictionary")).save("model")
    Path("in").mkdir()
    Path("in/Петров.txt").write_text(TEXT, "utf-8", newline="")


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("\ufeff", "utf-16-be"),
        ("\ufeff", "utf-16-le"),
        ("", "cp1251"),
    ],
)
def test_all_else_stays_byte_for_byte_and_the_key_undoes_it(mark, encoding):
    original = (mark + TEXT * 3).encode(encoding)
    Path("in/Петров.txt").write_bytes(original)
    result = run("anonymize model in -o out --key key.json --review review.html")
    (written,) = Path("out").iterdir()
    expected = mark + "Истец AA <b>\r\nи AA, 5\xa0руб.\r\n" * 3
    assert written.read_bytes() == expected.encode(encoding)
    assert "Петров" not in result.output + written.name
    assert {Path(name).stat().st_mode & 0o077 for name in ("key.json", "review.html", "model")} == {
        0
    }
    assert "<b>" not in Path("review.html").read_text("utf-8")
    assert run("restore key.json out -o back").exit_code == 0
    assert Path("back", written.name).read_bytes() == original


def test_no_key_is_written_unasked():
    assert run("anonymize model in -o out.txt").exit_code == 0
    assert sorted(path.name for path in Path().iterdir()) == ["in", "model", "out.txt"]


def test_texts_that_come_out_alike_get_their_own_names_back():
    Path("in/b.txt").write_text(TEXT.replace("Петрову", "Ивану"), "utf-8", newline="")
    run("anonymize model in -o out --key key.json")
    run("restore key.json out -o back")
    assert {p.read_bytes() for p in Path("back").iterdir()} == {
        p.read_bytes() for p in Path("in").iterdir()
    }
    Path("bad.json").write_text(
        Path("key.json").read_text("utf-8").replace("Ивану", "Ивана"), "utf-8"
    )
    assert "damaged" in run("restore bad.json out -o again").output
    Path("out/document-1.txt").write_text("edited")
    assert "was changed since" in run("restore key.json out -o again").output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in -o in", "already exists"),
        ("in -o in/Петров.txt", "already exists"),
        ("in -o out --key in/Петров.txt", "already exists"),
        ("in -o out --key out/key.json", "must lie outside"),
        ("in -o out --review out/../out/a/r.html", "must lie outside"),
        ("in -o out --keep JUDGE", "no type JUDGE"),
        ("in ruling.docx -o out", "ruling.docx: this is DOCX"),
        ("in scan.txt -o out", "scan.txt: this is PDF"),
    ],
)
def test_an_unsafe_request_is_refused_and_nothing_changes(arguments, message):
    Path("ruling.docx").write_bytes(b"PK\x03\x04")
    Path("scan.txt").write_bytes(b"%PDF-1.7")
    before = {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}
    result = run(f"anonymize model {arguments}")
    assert result.exit_code == 1
    assert message in result.output
    assert {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")} == before


def test_the_ruling_in_the_docs():
    page = (DOCS / "ruling.md").read_text("utf-8")
    for command in "".join(re.findall(r"```sh\n(.*?)```", page, re.S)).splitlines():
        result = run(command.removeprefix("nerkit ").replace("docs/", f"{DOCS}/"))
        assert result.exit_code == 0, result.output
    published = Path("publicada.txt").read_text("utf-8")
    assert not re.search("(?i)fontana|villalba|nogueira|3.456", published)
    assert "por AA contra BB" in published
    assert "Cecilia Durán" in published
