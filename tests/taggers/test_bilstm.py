import json
import sys

import numpy as np
import pytest

from nerkit.errors import NerkitError
from nerkit.taggers.bilstm import mystem, warm_start
from nerkit.taggers.bilstm.gazetteer import count_phrases
from nerkit.taggers.bilstm.vectors import Vectors, find_vectors, read_vectors
from nerkit.text.bio import TagSet


def phrase_features(texts, tags, keys):
    stems = [text.split() for text in texts]
    gazetteer, own = count_phrases(stems, list(map(np.array, tags)), keys, TagSet(("P",)), {})
    names = [""]

    def number(name):
        names.append(name)
        return len(names) - 1

    return [[names[at] for at in gazetteer.features(*text, number)] for text in zip(stems, own)]


def test_a_texts_own_labels_never_reach_its_dictionary_features():
    texts = ["анна ли и пётр", "анна ли ушла"]
    with_labels = phrase_features(texts, [[1, 2, 0, 1], [1, 2, 0]], ["a", "b"])
    without = phrase_features(texts, [[0, 0, 0, 0], [1, 2, 0]], ["a", "b"])
    assert with_labels[0] == without[0] == ["P mostly first", "P mostly last", "", ""]
    assert without[1] == ["", "", ""]


def test_nor_do_the_labels_of_its_copy():
    assert phrase_features(["пётр", "пётр"], [[1], [1]], ["a", "a"]) == [[""], [""]]


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_vectors_are_read_with_or_without_a_header(tmp_path, header):
    path = tmp_path / "w2v_size50_window5.txt"
    path.write_text(header + "Ёж 1 0\nеж 0 1\nа\xa0б 2 2\nЁж 5 5\n", "utf-8")
    vectors = read_vectors(find_vectors([tmp_path / "absent", tmp_path]))
    assert vectors.rows(["еж", "а\xa0б", "нет"]).tolist() == [1, 3, 0]
    assert vectors.table[1, 0] > vectors.table[1, 1]


def test_a_broken_vector_file_is_named(tmp_path):
    (tmp_path / "broken.vec").write_text("2 2\nслово 1 x\n", "utf-8")
    with pytest.raises(NerkitError, match=r"broken\.vec: not a word2vec file"):
        read_vectors(tmp_path / "broken.vec")


def test_other_vectors_are_mapped_into_the_space_of_an_earlier_model():
    random = np.random.default_rng(0)
    table, words = random.normal(size=(60, 4)), [f"w{number}" for number in range(60)]
    earlier = Vectors.standardised(words, table)
    known = Vectors(words[:40], earlier.table[:41])
    rotated = Vectors.standardised(words, table @ random.normal(size=(4, 6)))
    np.testing.assert_allclose(warm_start.aligned(rotated, known).table, earlier.table, atol=0.02)


def test_mystem_is_never_downloaded(tmp_path, monkeypatch):
    monkeypatch.setattr("pymystem3.mystem.autoinstall", lambda *_: pytest.fail("a download began"))
    monkeypatch.delenv("MYSTEM_BIN", raising=False)
    for variable in ("PATH", "HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    with pytest.raises(NerkitError, match="no mystem binary"):
        mystem.morphology(["Ивана"])


def test_mystems_answers_become_features(tmp_path, monkeypatch):
    answer = [
        {"text": "Ивана", "analysis": [{"lex": "иван", "gr": "S,имя,муж,од=(вин,ед|род,ед)"}]}
    ]
    binary = tmp_path / "mystem"
    binary.write_text(
        f"#!{sys.executable}\nimport sys\n"
        f"for line in sys.stdin.buffer:\n    print({json.dumps(answer)!r}, flush=True)\n"
    )
    binary.chmod(0o755)
    monkeypatch.setenv("MYSTEM_BIN", str(binary))
    assert mystem.morphology(["Ивана", "5"]) == [
        ["lemma иван", "part S True", "name имя"],
        [""] * 3,
    ]
