"""Merged labels against gold, the cross-validation reference, and the boundary rules' gain."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click
import numpy as np

from nerkit.annotators import best_spans, merge, reference
from nerkit.documents import Document, LabelledText
from nerkit.formats import read_corpus
from nerkit.scoring import score
from nerkit.settings.labels import MergeMethod, MergeSettings
from nerkit.text.spans import Span
from nerkit_tools.benchmarks.guideline_gain import print_gain
from nerkit_tools.benchmarks.reference_order import print_order
from nerkit_tools.benchmarks.simulated_annotators import simulate
from nerkit_tools.cli._output import print_table

METHODS = get_args(MergeMethod)
Gold = list[frozenset[Span]]


def with_gold(annotations: Path, gold: Path) -> tuple[list[Document], Gold]:
    documents, clean = read_corpus(annotations), read_corpus(gold)
    spans = dict(zip((document.id for document in clean), reference(clean), strict=True))
    return documents, [spans[document.id] for document in documents]


def print_scores(corpora: dict[str, tuple[list[Document], Gold, str]]) -> None:
    """Constants were chosen on each corpus's first, third, fifth... text; the rest is held out."""
    rows, chances, right = [], {}, {}
    for name, (documents, gold, metric) in corpora.items():
        merged = merge(documents)
        others = [merge(documents, MergeSettings(method)) for method in METHODS[1:]]
        scores = [score(gold, _best(each), metric=metric).value for each in (merged, *others)]
        held_out = score(gold[1::2], _best(merged[1::2]), metric=metric).value
        rows.append((name, len(documents), metric, *scores, held_out))
        pairs = list(zip(merged, gold, strict=True))
        chances[name] = np.array([p for labelled, _ in pairs for p in labelled.spans.values()])
        right[name] = np.array([s in truth for labelled, truth in pairs for s in labelled.spans])
    print_table(("corpus", "texts", "F1", *METHODS, "habits, held out"), rows)

    click.echo("\nSpans that are right, %, by their probability")
    edges = (0.1, 0.3, 0.5, 0.7, 0.9)
    print_table(
        ("corpus", *(f"from {edge}" for edge in (0, *edges))),
        ((name, *_right_shares(np.digitize(chances[name], edges), right[name])) for name in right),
    )


def _best(merged: Sequence[LabelledText]) -> list[list[Span]]:
    return [best_spans(labelled) for labelled in merged]


def _right_shares(bins: np.ndarray, right: np.ndarray) -> list[float | None]:
    return [100 * float(right[bins == at].mean()) if at in bins else None for at in range(6)]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--predicted",
    type=click.Path(exists=True),
    help="A tagger's output for news-ru/dev.json, on which to measure the boundary rules.",
)
def main(data: Path, predicted: str | None) -> None:
    news = data / "news-ru"
    crowd, crowd_gold = with_gold(data / "crowd/annotations.json", data / "crowd/gold.json")
    noisy, gold = with_gold(news / "train-simulated-annotators.json", news / "train.json")
    clean = [
        Document(document.id, document.text, {"gold": spans})
        for document, spans in zip(noisy, gold, strict=True)
    ]
    lone = [Document(d.id, d.text, dict([next(iter(d.annotations.items()))])) for d in noisy]
    other = simulate(clean, seed=1)
    print_scores(
        {
            "crowd": (crowd, crowd_gold, "micro"),
            "simulated": (noisy, gold, "macro"),
            "simulated, first 40": (noisy[:40], gold[:40], "macro"),
            "simulated, one reader a text": (lone, gold, "macro"),
            "other simulated habits": (other, gold, "macro"),
        }
    )
    click.echo()
    print_order({"simulated": (noisy, gold), "other simulated habits": (other, gold)})
    if predicted:
        click.echo()
        print_gain(news, read_corpus(predicted))


if __name__ == "__main__":
    main()
