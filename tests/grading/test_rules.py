import random
import unicodedata
import zipfile

import pytest

from nerkit_tools.grading import archive
from toy_zips import checked, rules, solution, toy_zip, write_zip


@pytest.fixture
def path(tmp_path):
    return tmp_path / "моя работа.zip"


def test_a_sound_zip_passes_without_being_run(path):
    marker = path.with_name("ran")
    verdict = checked(toy_zip(path, top=f"open({str(marker)!r}, 'w')"), run=False)
    assert (verdict.status, verdict.ok, verdict.warnings) == ("static checks passed", True, [])
    assert not marker.exists()


def test_a_wrapping_folder_is_named_and_the_extras_of_macos_are_not(path):
    files = {"__MACOSX/._solution.py": b"\0\5", "a/solution.py": "", "a/description.txt": "x"}
    verdict = checked(write_zip(path, files), run=False)
    assert rules(verdict) == ["layout", "layout"]
    assert "inside a/" in verdict.problems[0].message
    verdict = checked(toy_zip(path, {"__MACOSX/._solution.py": b"\0\5", ".DS_Store": b"\0"}))
    assert (verdict.status, verdict.warnings) == ("passed", [])


def test_cyrillic_names_as_macos_stores_them_are_read_and_warned_of(path):
    name = unicodedata.normalize("NFD", "мой словарь.py").encode()
    stand_in = "x" * len(name)  # zipfile would flag the name as UTF-8, and macOS does not
    toy_zip(path, {stand_in: ""}, top=f"open({name!r})")
    path.write_bytes(path.read_bytes().replace(stand_in.encode(), name))
    verdict = checked(path)
    assert verdict.status == "passed"
    assert [name.decode() in warning for warning in verdict.warnings] == [True]
    assert checked(toy_zip(path, {"мой словарь.py": ""}), run=False).warnings == []


@pytest.mark.parametrize(
    ("extra", "rule", "words"),
    [
        ({"description.txt": " \n"}, "layout", "empty"),
        ({"solution.py": "class Tagger: pass"}, "interface", "no class Solution"),
        ({"data/w2v_size50_window5.txt": ""}, "reserved name", "w2v_size50_window5.txt"),
        ({"ruBert-base/notes": ""}, "reserved name", "ruBert-base"),
        ({"big": random.Random(0).randbytes(20_000)}, "size", "0.01 MB"),
        ({"../outside.txt": ""}, "archive", "outside"),
        ({"/outside.txt": ""}, "archive", "outside"),
        ({"a/" * 40 + "words.txt": ""}, "archive", "folders deep"),
        ({"data\\words.txt": ""}, "archive", "backslashes"),
        ({"data": "", "data/words.txt": ""}, "archive", "twice"),
        ({"solution.py": "match 1:\n case _: Solution = 1"}, "syntax", "solution.py:"),
        ({"solution.py": b"Solution = 1\0"}, "syntax", "solution.py"),
        ({"solution.py": solution(train="import spacy")}, "import", "solution.py:5"),
        ({"solution.py": solution(top="import zoneinfo")}, "import", "zoneinfo"),
        ({"solution.py": solution(top="from . import a"), "a.py": ""}, "import", "solution.py:2"),
        ({"solution.py": solution(top="import a.gone"), "a/b.py": ""}, "import", "a.gone"),
        (
            {
                "solution.py": solution(top="from a import b"),
                "a/b.py": "from .c import d",
                "a/c.py": "import razdel",
            },
            "import",
            "a/c.py:1",
        ),
    ],
)
def test_each_broken_rule_is_named_and_the_zip_is_not_run(path, extra, rule, words):
    verdict = checked(toy_zip(path, extra), zip_mb=0.01)
    assert (verdict.status, rules(verdict), verdict.log) == ("failed", [rule], None)
    assert words in verdict.problems[0].message


def test_imports_that_cannot_fail_on_the_grader_pass(path):
    top = """
        import sklearn.linear_model, scipy, parser
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            import spacy
        try:
            import razdel
        except ImportError:
            pass
    """
    verdict = checked(toy_zip(path, {"plot.py": "import matplotlib"}, top=top), run=False)
    assert verdict.ok
    assert [warning.split(":")[0] for warning in verdict.warnings] == ["plot.py"]


def test_damaged_files_get_a_verdict(path):
    whole = toy_zip(path).read_bytes()
    for content in (b"", b"Rar!", whole[:-30], whole[:60] + b"????" + whole[64:]):
        path.write_bytes(content)
        assert rules(checked(path)) == ["archive"]


def test_links_and_huge_contents_are_refused(path, monkeypatch):
    link = zipfile.ZipInfo("words.txt")
    link.external_attr = 0o120777 << 16
    assert "link" in checked(toy_zip(path, {link: "elsewhere"})).problems[0].message
    with zipfile.ZipFile(toy_zip(path), "a", zipfile.ZIP_BZIP2) as squeezed:
        squeezed.writestr("words.txt", "")
    assert "Deflate" in checked(path).problems[0].message
    monkeypatch.setattr(archive, "MOST_UNPACKED_BYTES", 10**6)
    assert "unpacks to" in checked(toy_zip(path, {"zeros": bytes(10**6)})).problems[0].message
