"""Public stand-ins for the grader's pretrained models, laid out as the grader has them."""

from pathlib import Path

import click
import numpy as np

from nerkit.encoder.sources import MULTILINGUAL_ENCODER, EncoderFiles, locate
from nerkit.files import replacing

VECTORS_FILE = "w2v_lower_size100_window5.txt"


def make_vectors(folder: Path) -> Path:
    """Reduce natasha's 250,000 news vectors (navec) to their 100 principal components."""
    target = folder / VECTORS_FILE
    if target.exists():
        return target
    from gensim.models import KeyedVectors
    from natasha import NewsEmbedding
    from sklearn.decomposition import PCA

    navec = NewsEmbedding()
    rows = [row for row, word in enumerate(navec.vocab.words) if word not in ("<unk>", "<pad>")]
    # A word2vec file lists frequent words first.
    rows.sort(key=lambda row: -int(navec.vocab.counts[row]))
    reduced = PCA(100, svd_solver="covariance_eigh").fit_transform(navec.pq.unpack()[rows])
    vectors = KeyedVectors(100)
    vectors.add_vectors([navec.vocab.words[row] for row in rows], np.round(reduced, 4))
    with replacing(target) as draft:
        vectors.save_word2vec_format(str(draft))
    return target


def make_encoder(folder: Path) -> Path:
    """Repack multilingual BERT as the grader has ruBert-base; return its weights file."""
    weights = folder / "ruBert-base" / "ruBert-base.bin"
    if weights.exists():
        return weights
    import torch
    from transformers import BertModel

    files = EncoderFiles(locate(MULTILINGUAL_ENCODER, download=True))
    tensors = BertModel.from_pretrained(str(files.source)).state_dict()
    with replacing(weights.parent) as draft:
        draft.mkdir()
        torch.save(
            {f"bert.{name}": tensor for name, tensor in tensors.items()}, draft / weights.name
        )
        for name in ("config.json", "vocab.txt"):
            (draft / name).write_bytes(files.read(name))
    return weights


@click.command(help=__doc__)
@click.argument("embeddings", type=click.Path(file_okay=False, path_type=Path))
def main(embeddings: Path) -> None:
    click.echo(make_vectors(embeddings))
    click.echo(make_encoder(embeddings))


if __name__ == "__main__":
    main()
