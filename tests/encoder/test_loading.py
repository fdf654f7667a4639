import json

import pytest
import torch

from nerkit.encoder.checkpoint import read_checkpoint
from nerkit.encoder.sources import (
    RUSSIAN_ENCODER,
    EncoderFiles,
    hub_encoders,
    local_encoders,
    locate,
)
from nerkit.encoder.subwords import read_subwords
from nerkit.errors import NerkitError
from tiny_encoders import SMALL, make_bert, repack

WORDS = [f"{a}{b}т" for a in "бвгдклм" for b in "аоуй"] + [f"{a}ёд" for a in SMALL[:22]]
TEXT = " ".join(WORDS + [word.title() for word in WORDS])


def load(source):
    files = EncoderFiles(locate(str(source), download=False))
    checkpoint = read_checkpoint(files)
    return checkpoint, read_subwords(files, checkpoint.embeddings["words"])


def spelled(subwords, word):
    return [subwords.tokenizer.id_to_token(number) for number in subwords.split([word])[0]]


def test_the_graders_layouts_load_as_they_are(tmp_path):
    model = make_bert(tmp_path / "hub", [TEXT])
    archive, folder = repack(tmp_path / "hub", model.state_dict(), tmp_path / "embeddings")
    (tmp_path / "embeddings" / "rubert_cased_L-12_H-768_A-12_v2.tar.gz").touch()
    assert local_encoders([tmp_path / "embeddings"]) == [str(archive), str(folder)]
    for source in (tmp_path / "hub", archive, folder):
        checkpoint, subwords = load(source)
        assert torch.equal(
            checkpoint.layers[3]["up.weight"], model.encoder.layer[3].intermediate.dense.weight
        )
        assert spelled(subwords, "Бйт") == ["Бйт"]


def test_entries_that_pretraining_never_met_are_not_used(tmp_path):
    model = make_bert(tmp_path, [TEXT])
    entries = (tmp_path / "vocab.txt").read_text("utf-8").split()
    table = model.embeddings.word_embeddings.weight.data
    for number, entry in enumerate(entries):
        if entry != entry.lower() or "й" in entry or "ё" in entry:
            table[number] = 0.1 + 0.3 * table[number]
    model.save_pretrained(tmp_path)
    assert spelled(load(tmp_path)[1], "Бйт") == ["б", "##и", "##т"]


def test_the_tokenizers_own_settings_come_first(tmp_path):
    make_bert(tmp_path, [TEXT])
    (tmp_path / "tokenizer_config.json").write_text(
        '{"do_lower_case": true, "strip_accents": false}'
    )
    assert spelled(load(tmp_path)[1], "Бйт") == ["бйт"]


def test_every_word_gets_a_subword(tmp_path):
    make_bert(tmp_path, [TEXT])
    subwords = load(tmp_path)[1]
    assert [spelled(subwords, word) for word in ("—", "😀", "\ufffd")] == [
        ["-"],
        ["[UNK]"],
        ["[UNK]"],
    ]
    assert len(subwords.split(["я" * 5000])[0]) == 12


def test_a_damaged_or_foreign_encoder_is_named(tmp_path):
    archive, folder = repack(tmp_path, make_bert(tmp_path).state_dict(), tmp_path / "embeddings")
    for path in (archive, folder / "ruBert-base.bin"):
        path.write_bytes(path.read_bytes()[:5000])
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps({**config, "model_type": "t5"}))
    for source, message in [
        (archive, "tar.gz: not a readable"),
        (folder, "ruBert-base: "),
        (tmp_path, "model_type is t5"),
        (tmp_path / "absent", "no such folder"),
    ]:
        with pytest.raises(NerkitError, match=message):
            load(source)


def test_russian_gets_a_russian_encoder():
    assert hub_encoders(["Новости Reuters из Москвы"])[0] == RUSSIAN_ENCODER
    assert RUSSIAN_ENCODER not in hub_encoders(["Paciente de 70 años"])
