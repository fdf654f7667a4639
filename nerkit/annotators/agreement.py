"""How far annotators agree, how good each seems, and which texts need another reader."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any, Iterable, Sequence

from nerkit.annotators.merging import merge
from nerkit.annotators.mistakes import Mistakes
from nerkit.annotators.votes import best_spans
from nerkit.documents import Document, LabelledText
from nerkit.text.spans import Span


def agreement(documents: Sequence[Document]) -> dict[str, Any]:
    """Plain data, ready for JSON. Figures are percentages, or None where there is no evidence.

    ``types``: [{type, exact, overlapping, spans}]
    ``pairs``: [{first, second, texts, exact, overlapping}]
    ``annotators``: [{annotator, texts, spans, precision, recall, habits: [sentence]}]
    ``texts``: [{id, annotators, expected_errors}], those most worth annotating again first

    Agreement is the F1 of one annotator against another on the texts that both read.
    """
    merged = merge(documents)
    return {
        **_between_annotators(documents),
        "annotators": _annotators(documents, merged),
        "texts": _doubtful_texts(documents, merged),
    }


def _percent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def _between_annotators(documents: Sequence[Document]) -> dict[str, Any]:
    types: dict[str, Counter[str]] = defaultdict(Counter)
    pairs: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for document in documents:
        spans = document.annotations
        for span in (span for each in spans.values() for span in each):
            types[span.type]["spans"] += 1
        covers = {who: _covers(each, len(document.text)) for who, each in spans.items()}
        for pair in combinations(sorted(spans), 2):
            pairs[pair]["texts"] += 1
            for one, other in (pair, pair[::-1]):
                for span in spans[one]:
                    cover = covers[other].get(span.type, b"")
                    touches = cover.find(1, span.start, span.end) >= 0
                    for tally in (types[span.type], pairs[pair]):
                        tally["compared"] += 1
                        tally["exact"] += span in spans[other]
                        tally["overlapping"] += touches

    def shares(tally: Counter[str]) -> dict[str, float | None]:
        return {name: _percent(tally[name], tally["compared"]) for name in ("exact", "overlapping")}

    return {
        "types": [
            {"type": kind, **shares(tally), "spans": tally["spans"]}
            for kind, tally in sorted(types.items())
        ],
        "pairs": [
            {"first": first, "second": second, "texts": tally["texts"], **shares(tally)}
            for (first, second), tally in sorted(pairs.items())
        ],
    }


def _covers(spans: Iterable[Span], length: int) -> dict[str, bytearray]:
    """For each type, which characters its spans hold."""
    covers: dict[str, bytearray] = defaultdict(lambda: bytearray(length))
    for start, end, kind in spans:
        covers[kind][start:end] = b"\1" * (end - start)
    return covers


def _annotators(
    documents: Sequence[Document], merged: Sequence[LabelledText]
) -> list[dict[str, Any]]:
    tallies: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    mistakes: dict[str, Mistakes] = defaultdict(Mistakes)
    # Labels that were passed through as given prove nothing about someone never compared.
    modelled = any(chance < 1 for labelled in merged for chance in labelled.spans.values())
    for document, labelled in zip(documents, merged):
        best = best_spans(labelled)
        for who, spans in document.annotations.items():
            tally = tallies[who]
            tally["texts"] += 1
            tally["spans"] += len(spans)
            if modelled or len(document.annotations) > 1:
                tally["judged"] += len(spans)
                tally["right"] += sum(labelled.spans.get(span, 0) for span in sorted(spans))
                tally["entities"] += sum(labelled.spans.values())
            mistakes[who].add(document.text, spans, best)
    return [
        {
            "annotator": who,
            "texts": int(tally["texts"]),
            "spans": int(tally["spans"]),
            "precision": _percent(tally["right"], tally["judged"]),
            "recall": _percent(tally["right"], tally["entities"]),
            "habits": mistakes[who].habits(),
        }
        for who, tally in sorted(tallies.items())
    ]


def _doubtful_texts(
    documents: Sequence[Document], merged: Sequence[LabelledText]
) -> list[dict[str, Any]]:
    """By how many wrong and missing spans the merged labels are expected to have."""
    rows: list[dict[str, Any]] = []
    for document, labelled in zip(documents, merged):
        best = set(best_spans(labelled))
        errors = sum(1 - p if span in best else p for span, p in labelled.spans.items())
        readers = len(document.annotations)
        if errors:
            rows.append({"id": document.id, "annotators": readers, "expected_errors": errors})
    return sorted(rows, key=lambda row: (-row["expected_errors"], row["id"]))
