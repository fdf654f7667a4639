"""Starting from a BiLSTM-CRF that was trained at home, perhaps on other vectors or types."""

from __future__ import annotations

import dataclasses
import shutil
from pathlib import Path

import numpy as np

from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.included import TEXTS_FILE
from nerkit.taggers.bilstm.inference import Weights
from nerkit.taggers.bilstm.tagger import BilstmTagger
from nerkit.taggers.bilstm.vectors import Vectors
from nerkit.text.bio import TagSet

_KEPT_NUMBERS = 2_000_000  # of the vector table: 4 MB


def export(model_folder: PathLike, target_folder: PathLike) -> None:
    """Copy a saved model's BiLSTM-CRF, with only as many vectors as a zip can spare."""
    source, target = Path(model_folder), Path(target_folder)
    tagger = read(source)
    vectors = tagger.featurizer.vectors
    kept = _KEPT_NUMBERS // vectors.table.shape[1]
    frequent = Vectors(vectors.words[:kept], vectors.table[: kept + 1])
    tagger.featurizer = dataclasses.replace(tagger.featurizer, vectors=frequent)
    target.mkdir(parents=True, exist_ok=True)
    tagger.save(target)
    shutil.copyfile(source / TEXTS_FILE, target / TEXTS_FILE)


def read(folder: Path) -> BilstmTagger:
    try:
        return BilstmTagger.load(folder)
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise InputError(f"{folder} holds no readable bilstm-crf model ({error!s:.120})") from None


def aligned(vectors: Vectors, earlier: Vectors) -> Vectors:
    """These vectors, mapped by least squares into the space that the earlier model knows."""
    rows = vectors.rows(earlier.words)
    shared = rows > 0
    if shared.sum() < 2 * vectors.table.shape[1]:
        return earlier
    source, target = vectors.table[rows[shared]], earlier.table[1:][shared]
    mapping = np.linalg.lstsq(source.astype(np.float32), target.astype(np.float32), rcond=None)[0]
    return Vectors(vectors.words, (vectors.table.astype(np.float32) @ mapping).astype(np.float16))


def inherit(weights: Weights, tag_set: TagSet, earlier: BilstmTagger) -> None:
    """Overwrite fresh weights with the earlier model's, wherever it has them."""
    new, old = [0], [0]
    for number, kind in enumerate(tag_set.types):
        if kind in earlier.tag_set.types:
            begin = 2 * earlier.tag_set.types.index(kind) + 1
            new += [2 * number + 1, 2 * number + 2]
            old += [begin, begin + 1]
    for name, values in earlier.network.weights.items():
        if name == "transitions":
            weights[name][np.ix_(new, new)] = values[np.ix_(old, old)]
        elif name.startswith("output"):
            weights[name][..., new] = values[..., old]
        elif name == "lstm_kernel":
            # Between the inputs and the state lie the rows for the encoder, which may be another.
            hidden = earlier.network.hidden
            inputs = values.shape[1] - hidden - earlier.network.weights["context_kernel"].shape[1]
            weights[name][:, :inputs] = values[:, :inputs]
            weights[name][:, inputs:-hidden] *= 0.1
            weights[name][:, -hidden:] = values[:, -hidden:]
        elif name != "context_kernel":
            weights[name][: len(values)] = values  # feature tables have grown at their end
