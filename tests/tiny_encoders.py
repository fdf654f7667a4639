"""Small random encoders in the real layouts, so that tests need no download."""

import json
import shutil
import string
import tarfile

import torch

SMALL = "абвгдеёжзийклмнопрстуфхцчшщъыьэюя" + string.ascii_lowercase
SIZES = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}


def make_bert(folder, texts=(), *, layers=4):
    """Saved as the hub has it. Its vocabulary holds the words of ``texts``."""
    from transformers import BertConfig, BertModel

    words = sorted({word for text in texts for word in text.split() if word.isalpha()})
    marks = [*SMALL, *SMALL.upper(), *string.digits]
    entries = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *marks, *(f"##{mark}" for mark in marks)]
    entries = list(dict.fromkeys([*entries, *string.punctuation, *words]))
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(entries), num_hidden_layers=layers, initializer_range=0.1, **SIZES
    )
    model = BertModel(config).eval()
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(entries) + "\n", "utf-8")
    return model


def repack(source, weights, embeddings):
    """Lay an encoder out in both of the grader's ways; return the archive and the folder."""
    config = json.loads((source / "config.json").read_text())
    folder = embeddings / "ruBert-base"
    folder.mkdir(parents=True)
    torch.save(
        {f"bert.{name}": value for name, value in weights.items()}, folder / "ruBert-base.bin"
    )
    shutil.copy(source / "vocab.txt", folder)
    (folder / "config.json").write_text(json.dumps(config))

    name = "rubert_cased_L-12_H-768_A-12_pt"
    del config["model_type"]  # older than that key
    old_config = embeddings / "bert_config.json"
    old_config.write_text(json.dumps(config))
    with tarfile.open(embeddings / f"{name}.tar.gz", "w:gz", compresslevel=1) as archive:
        archive.add(old_config, f"{name}/bert_config.json")
        archive.add(folder / "ruBert-base.bin", f"{name}/pytorch_model.bin")
        archive.add(folder / "vocab.txt", f"{name}/vocab.txt")
    old_config.unlink()
    return embeddings / f"{name}.tar.gz", folder
