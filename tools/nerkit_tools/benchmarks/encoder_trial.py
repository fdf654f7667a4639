"""One system's speed at training and prediction. It runs in the grader's Python too.

Usage: python encoder_trial.py SYSTEM ENCODER_FOLDER CORPUS_JSON SECONDS

Rates count the subwords of the texts alone: no padding, special tokens or repeated context.
"""

from __future__ import annotations

import dataclasses
import json
import random
import sys
import time
from pathlib import Path
from typing import Any, Callable, Iterable

import numpy as np

from nerkit.machine import thread_count
from nerkit.text.indexed import IndexedTexts
from nerkit.text.sentences import sentence_starts
from nerkit.text.tokens import tokenize
from nerkit.text.windows import training_windows

_TAGS = 7
_BATCH_SUBWORDS = 1024
_PREDICTED_TEXTS = 24


def _rate(step: Callable[[Any], int], batches: Iterable[Any], seconds: float) -> float:
    """The first batch is a warm-up."""
    batches = iter(batches)
    step(next(batches))
    started, subwords = time.perf_counter(), 0
    for batch in batches:
        subwords += step(batch)
        if time.perf_counter() - started > seconds:
            break
    return subwords / (time.perf_counter() - started)


def _sentence_batches(folder: str, texts: list[str]) -> list[np.ndarray]:
    """The peers' best case: sentences sorted by length, so that batches have next to no padding."""
    from transformers import BertTokenizerFast

    tokenizer = BertTokenizerFast.from_pretrained(folder, do_lower_case=False)
    sentences = []
    for tokens in map(tokenize, texts):
        cuts = [*tokens.starts[sentence_starts(tokens)], len(tokens.text)]
        sentences += [tokens.text[start:end] for start, end in zip(cuts, cuts[1:])]
    rows = sorted(tokenizer(sentences, truncation=True, max_length=512)["input_ids"], key=len)
    batches = []
    while rows:
        width, count = len(rows[-1]), max(1, _BATCH_SUBWORDS // len(rows[-1]))
        batches.append(
            np.array([row + [0] * (width - len(row)) for row in rows[-count:]], np.int32)
        )
        del rows[-count:]
    random.Random(0).shuffle(batches)
    return batches


def _stock_rates(
    train: Callable, predict: Callable, folder: str, texts: list[str], seconds: float
) -> dict[str, Any]:
    def counted(call: Callable) -> Callable[[np.ndarray], int]:
        def step(ids: np.ndarray) -> int:
            call(ids)
            return int((ids > 0).sum()) - 2 * len(ids)

        return step

    batches = _sentence_batches(folder, texts)
    return {
        "training": _rate(counted(train), batches, seconds),
        "prediction": _rate(counted(predict), batches, seconds / 2),
    }


def stock_tensorflow(folder: str, texts: list[str], seconds: float) -> dict[str, Any]:
    import tensorflow as tf
    import transformers

    kind = transformers.TFBertForTokenClassification
    model = kind.from_pretrained(folder, num_labels=_TAGS, from_pt=True)
    optimizer = tf.keras.optimizers.Adam(5e-5)
    compiled = tf.function(input_signature=[tf.TensorSpec([None, None], tf.int32)])

    def scores(ids: Any, training: bool = False) -> Any:
        return model(ids, attention_mask=tf.sign(ids), training=training).logits

    def train(ids: Any) -> None:
        with tf.GradientTape() as tape:
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(ids % _TAGS, scores(ids, True))
        weights = model.trainable_weights
        optimizer.apply_gradients(zip(tape.gradient(losses, weights), weights))

    return _stock_rates(compiled(train), compiled(lambda ids: scores(ids)), folder, texts, seconds)


def stock_torch(folder: str, texts: list[str], seconds: float) -> dict[str, Any]:
    import torch
    from transformers import BertForTokenClassification

    torch.set_num_threads(thread_count())
    model: Any = BertForTokenClassification.from_pretrained(folder, num_labels=_TAGS)
    optimizer = torch.optim.AdamW(model.parameters(), 5e-5)

    def train(batch: np.ndarray) -> None:
        ids = torch.from_numpy(batch).long()
        model.train()(ids, attention_mask=ids.sign(), labels=ids % _TAGS).loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    @torch.no_grad()
    def predict(batch: np.ndarray) -> None:
        ids = torch.from_numpy(batch).long()
        model.eval()(ids, attention_mask=ids.sign())

    return _stock_rates(train, predict, folder, texts, seconds)


def nerkit(folder: str, texts: list[str], seconds: float) -> dict[str, Any]:
    from nerkit.encoder.probe import choose_frozen, choose_linear
    from nerkit.taggers.transformer.network import new_head
    from nerkit.taggers.transformer.packs import SplitTexts, groups
    from nerkit.taggers.transformer.stack import Stack, read_pretrained
    from nerkit.taggers.transformer.trained import TrainedEncoder
    from nerkit.taggers.transformer.tuning import Tuner

    checkpoint, subwords = read_pretrained(Path(folder))
    stack = Stack("ABC", subwords, dataclasses.replace(checkpoint, layers=[]), 0, int8=True)
    device = stack.device
    tuner = Tuner(
        checkpoint, len(checkpoint.layers) // 2, new_head(stack.width, _TAGS, device), 5e-5
    )
    split = SplitTexts(IndexedTexts.of(texts), subwords)
    nowhere = np.zeros(len(split.sizes), bool)
    starts, stops = training_windows(split.texts, split.sizes, nowhere, usual=126, limit=254)

    def train(group: np.ndarray) -> int:
        pack = split.pack(starts[group], stops[group])
        targets = np.eye(_TAGS, dtype=np.float32)[pack.tokens % _TAGS]
        tuner.step(stack.lower.states(pack), pack, targets, 0.5)
        return int(pack.sizes.sum())

    lengths = split.edges[stops] - split.edges[starts] + 2
    training = _rate(train, groups(range(len(starts)), lengths, _BATCH_SUBWORDS), seconds)

    tuner.hand_over(stack)
    encoder = TrainedEncoder(stack)
    started = time.perf_counter()
    tokens = len(encoder.read(IndexedTexts.of(texts[:_PREDICTED_TEXTS])).probabilities)
    prediction = split.edges[tokens] / (time.perf_counter() - started)
    kernels = choose_linear(checkpoint.width, device), choose_frozen(checkpoint.width, device, True)
    return {"training": training, "prediction": prediction, "kernels": [k.name for k in kernels]}


def nerkit_fp32(folder: str, texts: list[str], seconds: float) -> dict[str, Any]:
    from nerkit.encoder.kernels import FROZEN, LINEARS

    for table in (FROZEN, LINEARS):
        for name in [name for name in table if "fp32" not in name]:
            del table[name]
    return nerkit(folder, texts, seconds)


if __name__ == "__main__":
    system, encoder_folder, corpus, duration = sys.argv[1:]
    systems = {f.__name__: f for f in (stock_tensorflow, stock_torch, nerkit, nerkit_fp32)}
    corpus_texts = json.loads(Path(corpus).read_bytes())
    print(json.dumps(systems[system](encoder_folder, corpus_texts, float(duration))))
