import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors

from nerkit.errors import InputError
from nerkit.taggers.bilstm.vectors import find_vectors
from nerkit.taggers.bilstm.word2vec import read_word2vec

pytestmark = pytest.mark.filterwarnings("ignore:string or file could not be read to its end")
PLAIN = "3 2\nгод 1 2\n2021 3 4\nёж -5e-1 6\n"


def read(tmp_path, content, name="vectors.txt"):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    words, table = read_word2vec(path, 10_000)
    return list(zip(words, table.tolist()))


@pytest.mark.parametrize("name", ["a.txt", "a.vec.gz", "a.bin"])
@pytest.mark.parametrize("limit", [2000, 2001, 10_000])
def test_files_read_as_in_gensim(tmp_path, name, limit):
    random = np.random.default_rng(0)
    odd = ["а\xa0б", "\u2028", "x\x85", "\x1c", "#", '"', "nan", "1e5", "</s>", "😀", "New_York"]
    words = odd + [f"слово{number}" for number in range(4100)]
    written = KeyedVectors(7)
    scales = 10.0 ** random.integers(-9, 4, (len(words), 1))
    written.add_vectors(words, (random.normal(size=(len(words), 7)) * scales).astype(np.float32))
    path, binary = str(tmp_path / name), name == "a.bin"
    written.save_word2vec_format(path, binary=binary)
    truth = KeyedVectors.load_word2vec_format(path, binary=binary, limit=limit)
    found, table = read_word2vec(tmp_path / name, limit)
    assert found == truth.index_to_key == words[:limit]
    assert table.dtype == np.float32
    np.testing.assert_array_equal(table, truth.vectors)


@pytest.mark.parametrize("header", [True, False], ids=["header", "no header"])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.rstrip(),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \n"),
        lambda text: "\n" + text.replace("\n", "\n\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace("год ", "год\t"),
        lambda text: text.replace("год", "год_NOUN").replace("21", "21_NUM").replace("ж", "ж_X"),
        lambda text: text + "год 9 9\n",
    ],
)
def test_files_as_they_are_really_saved(tmp_path, saved, header):
    expected = [("год", [1, 2]), ("2021", [3, 4]), ("ёж", [-0.5, 6])]
    assert read(tmp_path, saved(PLAIN if header else PLAIN[4:])) == expected


@pytest.mark.parametrize("header", [b"", b"5 2\n"])
@pytest.mark.parametrize(
    ("odd", "word"),
    [(b". . .", ". . ."), (b"at 5", "at 5"), (b"", ""), (b" ", ""), (b"\xd0\xb0\xd0", "а\ufffd")],
)
def test_an_odd_first_word_moves_no_other_vector(tmp_path, header, odd, word):
    found = read(tmp_path, header + odd + b" 0.0 1\na 2 3\nb 4 5\nc 6 7\nd 8 9\n")
    assert found == [(word, [0, 1]), ("a", [2, 3]), ("b", [4, 5]), ("c", [6, 7]), ("d", [8, 9])]


def test_a_file_cut_to_its_first_lines_is_read_with_a_warning(tmp_path, caplog):
    assert len(read(tmp_path, "900" + PLAIN[1:])) == 3
    assert "ends after 3 of its 900 words" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no vectors"),
        ("5 100\n", "no vectors"),
        ("один\nдва\n", "no vectors"),
        (PLAIN + "кот 1\n", "line 5 is not a word and 2 numbers"),
        (PLAIN + "1945 1\n", "line 5 is not"),
        (PLAIN + "кот 1 2x\n", "line 5 is not"),
        (PLAIN + "кот 1,5 2,5\n", "line 5 is not"),
        (PLAIN + "кот 1\nпёс 1 2 3\n", "line 5 is not"),
        (PLAIN + "а 1 2\n" * 3000 + "кот  1\n", "line 3005 is not"),
        (PLAIN + "кот 1 nan\n", "not finite"),
        ("3 1" + PLAIN[3:], "promises 1 numbers a word, and they have 2"),
        ("я" * 60_000, "line 1 is over the limit"),
        (PLAIN.encode("cp1251"), "not in UTF-8"),
        (PLAIN.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: repr(value)[-20:],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"vectors\.txt: .*{message}"):
        read(tmp_path, content)


@pytest.mark.parametrize("content", [gzip.compress(PLAIN.encode())[:-12], PLAIN])
def test_a_damaged_archive_is_named(tmp_path, content):
    with pytest.raises(InputError, match=r"a\.vec\.gz: not a word2vec file"):
        read(tmp_path, content, "a.vec.gz")


def test_hidden_files_are_not_taken_for_vectors(tmp_path):
    for name in ("._a.vec", "a.vec"):
        (tmp_path / name).touch()
    assert find_vectors([tmp_path]).name == "a.vec"
