"""The two baselines' scores and training times, and the BiLSTM-CRF's speed beside natasha's."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import nerkit
from nerkit.annotators import reference
from nerkit_tools.benchmarks.stand_in import make_vectors
from nerkit_tools.cli._output import print_table

_REPEATS = 5


def _speeds(systems: dict[str, Callable[[list[str]], Any]], calls: list[list[str]]) -> list[int]:
    """Characters a second: each system's best of several turns."""
    best = dict.fromkeys(systems, float("inf"))
    for _ in range(_REPEATS):
        for name, tag in systems.items():
            started = time.perf_counter()
            for texts in calls:
                tag(texts)
            best[name] = min(best[name], time.perf_counter() - started)
    characters = sum(len(text) for texts in calls for text in texts)
    return [round(characters / seconds) for seconds in best.values()]


def print_speeds(model: nerkit.Model, texts: list[str]) -> None:
    from natasha import NewsEmbedding, NewsNERTagger

    peer = NewsNERTagger(NewsEmbedding())
    systems: dict[str, Callable] = {
        "ours": model.predict,
        "peer": lambda part: list(peer.map(part)),
    }
    rows = []
    for name, calls in (("all at once", [texts]), ("one by one", [[text] for text in texts])):
        ours, theirs = _speeds(systems, calls)
        rows.append((name, ours, theirs, f"{ours / theirs:.2f}x"))
    print_table(("characters a second", "bilstm-crf", "natasha", "ratio"), rows)


@click.command(help=__doc__)
@click.argument("train", type=click.Path(exists=True))
@click.argument("dev", type=click.Path(exists=True))
@click.argument("embeddings", type=click.Path(file_okay=False, path_type=Path))
def main(train: str, dev: str, embeddings: Path) -> None:
    settings = nerkit.Settings().changed(embeddings=str(make_vectors(embeddings)))
    corpus, test = nerkit.read_corpus(train), nerkit.read_corpus(dev)
    texts, rows = [document.text for document in test], []
    for tagger in ("dictionary", "bilstm-crf"):
        started = time.perf_counter()
        model = nerkit.train(corpus, settings.changed(tagger=tagger))
        seconds = time.perf_counter() - started
        score = nerkit.score(reference(test), model.predict(texts))
        rows.append((tagger, *(counts.f1 for counts in score.types.values()), score.value, seconds))
    print_table(("tagger", *score.types, "score", "seconds"), rows)
    print_speeds(model, texts)


if __name__ == "__main__":
    main()
