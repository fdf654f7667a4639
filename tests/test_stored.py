"""Stored folders. Those under fixtures/ must open in every release: add to them, never redo them.

They were made from the built-in sample; the ensemble's encoder is a tiny random one. All but
``checksummed-1`` date from before manifests held checksums.
"""

import json
import random
import shutil
from pathlib import Path

import pytest

import nerkit
from nerkit import NerkitError
from nerkit.stored import StoredFolder
from nerkit_tools.names.grouper import Grouper
from nerkit_tools.names.mentions import read_mentions

FIXTURES = Path(__file__).parent / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected-1.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_model_of_format_1_gives_the_answers_that_it_gave(name):
    if (FIXTURES / name / "transformer.json").exists():
        pytest.importorskip("torch")
    found = nerkit.load(FIXTURES / name).predict(EXPECTED["texts"])
    for entities, expected in zip(found, EXPECTED["models"][name], strict=True):
        assert [list(entity.span) for entity in entities] == [each[:3] for each in expected]
        confidences = [entity.confidence for entity in entities]
        assert confidences == pytest.approx([each[3] for each in expected], abs=0.05)


@pytest.mark.parametrize("name", EXPECTED["groupers"])
def test_a_grouper_of_format_1_gives_the_answers_that_it_gave(name):
    grouper = Grouper.load(FIXTURES / name)
    found = [grouper.group(text).people() for text in read_mentions(FIXTURES / "mentions.jsonl")]
    assert found == EXPECTED["groupers"][name]


@pytest.fixture
def saved(tmp_path):
    nerkit.load(FIXTURES / "bilstm-1").save(tmp_path / "моя модель")
    return tmp_path / "моя модель"


def test_a_file_that_is_cut_gone_or_a_bit_off_is_named_as_damage(saved):
    chance = random.Random(0)
    for path in sorted(saved.iterdir()):
        whole = path.read_bytes()
        flipped = [bytearray(whole) for _ in range(200 if path.name == "model.json" else 10)]
        for content in flipped:
            content[chance.randrange(len(whole))] ^= 1 << chance.randrange(8)
        for content in (b"", whole[: len(whole) // 2], *flipped, None):
            path.unlink() if content is None else path.write_bytes(content)
            with pytest.raises(NerkitError, match=r"damaged|has format \d, newer"):
                nerkit.load(saved)
        path.write_bytes(whole)
    nerkit.load(saved)


def test_without_checksums_a_cut_or_missing_file_is_still_named(tmp_path):
    folder = shutil.copytree(FIXTURES / "bilstm-1", tmp_path / "model")
    for path in sorted(folder.iterdir()):
        whole = path.read_bytes()
        for content in (b"", whole[:20], whole[: len(whole) // 2], None):
            path.unlink() if content is None else path.write_bytes(content)
            with pytest.raises(NerkitError, match="damaged"):
                nerkit.load(folder)
        path.write_bytes(whole)


def test_a_later_releases_model_is_not_called_damaged(tmp_path):
    for version, message in ((2, "format 2, newer"), (1, "whole but unreadable; a newer")):
        later = StoredFolder("model", "model.json", version)
        with later.writing(tmp_path / "model", {"tagger": "of the future"}):
            pass
        with pytest.raises(NerkitError, match=message):
            nerkit.load(tmp_path / "model")


def test_a_users_file_in_a_model_is_not_deleted_with_it(saved):
    (saved / ".DS_Store").touch()
    nerkit.load(saved).save(saved)
    assert saved.stat().st_mode & 0o777 == 0o700
    (saved / "notes.txt").touch()
    with pytest.raises(NerkitError, match=r"also holds notes\.txt"):
        nerkit.load(saved).save(saved)
    assert (saved / "notes.txt").exists()
