import click
import pytest

from nerkit.errors import InputError
from nerkit.formats import decoding, read_corpus
from nerkit.formats.decoding import read_text
from nerkit_tools.cli import main
from sample_files import RECORD, TEXT, quotes

ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1251 cp866".split()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_format_is_read_in_every_encoding(save, encoding):
    save("a.ann", "T1\tPERSON 6 17\tИван Петров\r\n", encoding)
    for path in (
        save("a.txt", TEXT, encoding),
        save("c.json", [{**RECORD, "userId": "gold"}], encoding),
        save("c.conll", "Иван B-PERSON\nПетров I-PERSON\nуехал O\n", encoding),
    ):
        assert quotes(path) == [{"gold": ["Иван Петров"]}], path.name


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("El señor Pérez, de 40 años, ingresó con dolor en el riñón.", "cp1252"),
        ("Ο νόμος ισχύει από τη δημοσίευσή του στην εφημερίδα.", "cp1253"),
    ],
)
def test_other_windows_code_pages(save, text, encoding):
    assert read_text(save("a.txt", text, encoding)) == text


@pytest.mark.parametrize(("text", "encoding"), [(TEXT.upper(), "cp1251"), (TEXT, "koi8-r")])
def test_code_pages_that_mimic_each_other_are_never_confused(save, text, encoding):
    try:
        assert read_text(save("a.txt", text, encoding)) == text
    except InputError as error:
        assert "--encoding" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        *("", "😀😀", "я", "\ufeffа\r\nб\r", "\0\0Иван\x1b", "[1] Иван", "Ivan\0\0\0\0"),
        *("DESDE EL RIÑÓN", "27 ℃ № 5 — ±", "\x1b[31mred\x1b[0m", '<meta charset="koi8-r">Иван'),
    ],
)
def test_however_odd_valid_utf8_is_kept_as_given(save, text):
    assert read_corpus(save("a.txt", text))[0].text == text


@pytest.mark.parametrize("start", ["a" * 200, "я" * 100, "a" + "я" * 100])
def test_utf8_goes_on_past_the_sample(save, monkeypatch, start):
    monkeypatch.setattr(decoding, "_SAMPLE_BYTES", 100)
    assert read_text(save("a.txt", start + TEXT)) == start + TEXT


@pytest.mark.parametrize("damage", [lambda data: data[:-2], lambda data: data + b"\xab" + data])
def test_damaged_utf8_is_not_read_as_a_code_page(save, damage):
    path = save("a.txt", TEXT * 3)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"not valid utf-8; .* --encoding"):
        read_corpus(path)


def test_encoding_can_be_named(save):
    path = save("a.txt", TEXT, "iso8859-5")
    assert read_corpus(path, encoding="iso8859-5")[0].text == TEXT
    with pytest.raises(InputError, match="not valid utf-8"):
        read_corpus(path, encoding="utf-8")
    with pytest.raises(InputError, match="unknown encoding"):
        read_corpus(path, encoding="russian")


@pytest.mark.parametrize(
    ("head", "kind"), [("%PDF-1.7", "PDF"), ("{\\rtf1", "RTF"), ("PK\3\4", "zip")]
)
def test_a_document_that_is_no_text_is_named(save, head, kind):
    with pytest.raises(InputError, match=f"a.txt: this is .*{kind}"):
        read_corpus(save("a.txt", head), encoding="cp1251")


def commands(group):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


def test_every_command_that_reads_texts_takes_an_encoding():
    reading = {
        "corpus",
        "source",
        "inputs",
        "predicted",
        "grouped",
        "texts",
        "paths",
        "train",
        "include",
    }
    options = [{param.name for param in command.params} for command in commands(main)]
    readers = [names for names in options if names & reading and "url" not in names]
    assert len(readers) > 15
    assert [names for names in readers if "encoding" not in names] == []
