import json
import os
import random
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from nerkit import included, train
from nerkit.errors import InputError
from nerkit.formats import write_corpus
from nerkit.settings import Settings
from nerkit_tools.cli import main
from nerkit_tools.method_notes import describe_taggers
from nerkit_tools.packing.description import description
from nerkit_tools.packing.folder import init
from nerkit_tools.packing.including import include
from nerkit_tools.packing.pack import pack
from toy_zips import TEST, TRAIN, checked, solution

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(path="a.zip"):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def packed_settings():
    return Settings().changed(**json.loads(contents()["resources/settings.json"]))


def nerkit(*arguments):
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    return result


def test_the_projects_description_is_that_of_its_settings():
    expected = description(Settings.of_folder(REPOSITORY))
    assert (REPOSITORY / "description.txt").read_text("utf-8") == expected, "run `nerkit init`"


def test_the_zip_is_reproducible_and_holds_only_what_the_grader_needs():
    assert nerkit("pack", "-o", "a.zip").stderr == ""
    assert packed_settings().guidelines.quotes
    init("другая папка")
    for junk in ("corpus.json", "scratch.py", "resources/.DS_Store"):
        Path("другая папка", junk).touch()
    os.utime("другая папка/solution.py", (1e9, 1e9))
    assert pack("b.zip", folder="другая папка").read_bytes() == Path("a.zip").read_bytes()
    outside = {name for name in contents() if not name.startswith("nerkit/")}
    assert outside == {"solution.py", "description.txt", "resources/settings.json"}
    local = ("nerkit/formats/", "nerkit/anonymize/", "nerkit/coding/")
    assert not [name for name in contents() if name.startswith(local) or name.endswith(".pyc")]


def test_options_reach_the_settings_and_the_description():
    options = ("--tagger", "dictionary", "--no-guidelines", "--merge", "union", "--minutes", "5")
    nerkit("pack", "-o", "a.zip", *options)
    expected = Settings().changed(tagger="dictionary", merge={"method": "union"}, minutes=5)
    assert packed_settings() == expected
    assert " ".join(describe_taggers(expected)[0].split()) in " ".join(
        contents()["description.txt"].split()
    )


def test_the_users_own_modules_and_resources_are_packed():
    init()
    with Path("solution.py").open("a") as file:
        file.write("import features\n")
    Path("features.py").write_text("")
    Path("resources/cities.txt").write_text("Тула", "utf-8")
    files = contents(pack("a.zip"))
    assert {"features.py", "resources/cities.txt"} < set(files)
    assert "has changed solution.py" in files["description.txt"]


def test_a_solution_without_nerkit_keeps_its_own_description():
    Path("solution.py").write_text(solution())
    Path("description.txt").write_text("The first word.")
    assert contents(pack("a.zip")) == {
        "solution.py": solution(),
        "description.txt": "The first word.",
    }


def test_notes_survive_other_settings_a_windows_editor_and_init():
    init()
    path = Path("description.txt")
    path.write_text(path.read_text("utf-8") + "Мои заметки.\n", "utf-8-sig", newline="\r\n")
    Path("resources/settings.json").write_text('{"tagger": "dictionary"}')
    expected = description(Settings(tagger="dictionary"), "Мои заметки.")
    assert contents(pack("a.zip"))["description.txt"] == expected
    assert init() == [path]
    assert path.read_text("utf-8") == expected
    assert init() == []


def test_a_hand_edit_is_neither_ignored_nor_overwritten():
    init()
    path = Path("description.txt")
    path.write_text(edited := "My words. " + path.read_text("utf-8"), "utf-8")
    for action in (init, lambda: pack("a.zip")):
        with pytest.raises(InputError, match="was edited"):
            action()
    assert path.read_text("utf-8") == edited
    path.write_text("All my own.")
    assert contents(pack("a.zip"))["description.txt"].endswith("All my own.\n")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("resources/noise.bin", random.Random(0).randbytes(10**6), "largest file is resources/noi"),
        ("resources/w2v_size50_window5.txt", b"", "pretrained"),
        ("solution.py", b"import spacy\nSolution = 1", "spacy"),
        ("solution.py", b"class Solution(", "solution.py:1"),
    ],
    ids=["size", "reserved", "import", "syntax"],
)
def test_a_zip_that_breaks_a_rule_does_not_replace_the_last(name, content, words):
    init()
    Path("a.zip").write_text("last week's")
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=words):
        pack("a.zip", Settings().changed(profile={"zip_mb": 1}))
    assert Path("a.zip").read_text() == "last week's"


def test_local_paths_do_not_slip_into_the_zip(caplog):
    for encoder in ("models/my-bert", "google-bert/bert-base-multilingual-cased"):
        with pytest.raises(InputError, match="cannot reach"):
            pack("a.zip", Settings(encoder=encoder))
    pack("a.zip", Settings(embeddings="/home/me/vectors", encoder="/home/me/ruBert-base"))
    assert "/home/me" not in "".join(contents().values())
    assert (packed_settings().embeddings, packed_settings().encoder) == (None, "ruBert-base")
    assert "/home/me/vectors" in caplog.text


def test_included_resources_arrive_in_the_graders_form(tmp_path):
    init()
    Path("имена.txt").write_bytes("Анна  Каренина\r\n\r\nЁж\r\nЁж".encode("utf-16"))
    write_corpus(TEST, "extra.json")
    nerkit("include", "имена.txt")
    nerkit("pack", "-o", "a.zip", "--tagger", "dictionary", "--include", "extra.json")
    zipfile.ZipFile("a.zip").extractall("unpacked")
    folder = Settings.of_folder(Path("unpacked")).include
    assert included.word_lists(folder) == {"имена": ["Анна Каренина", "Ёж"]}
    (corpus,) = included.corpora(folder)
    assert [(d.text, d.annotations) for d in corpus] == [(d.text, d.annotations) for d in TEST]
    assert "corpus of 10 texts" in " ".join(contents()["description.txt"].split())
    assert not Path("resources/include/corpora").exists()
    with pytest.raises(InputError, match="10 of the texts"):
        checked(tmp_path / "a.zip")


def test_unusable_resources_are_refused_and_add_nothing():
    init()
    Path("good.txt").write_text("Анна", "utf-8")
    Path("tags.txt").write_text("Анна\t12\nВера\t7\n", "utf-8")
    with pytest.raises(InputError, match="one column"):
        include(["good.txt", "tags.txt"])
    assert not Path("resources/include").exists()
    write_corpus(TRAIN, "extra.json")
    with pytest.raises(InputError, match="--types DATE"):
        pack("a.zip", Settings().changed(profile={"types": ["DATE"]}), include=["extra.json"])


def test_an_included_model_is_packed_with_the_texts_that_it_saw(tmp_path):
    settings = Settings().changed(tagger="bilstm-crf", bilstm={"epochs": 1, "hidden": 8})
    train(TEST, settings).save("model")
    with zipfile.ZipFile(pack("a.zip", settings, include=["model"])) as archive:
        assert "resources/include/model/bilstm.npz" in archive.namelist()
        assert "trained beforehand" in " ".join(archive.read("description.txt").decode().split())
    with pytest.raises(InputError, match="10 of the texts"):
        checked(tmp_path / "a.zip")
