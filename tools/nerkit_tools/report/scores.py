"""The report's part on one set of predictions: scores, confusion and errors."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from nerkit_tools.bootstrap import intervals
from nerkit_tools.history import ScoredText, score_texts
from nerkit_tools.report.errors import BOUNDARY, ERROR_KINDS, RIGHT, Outcome, confusion, outcomes

_MATRIX_TYPES = 30
_COMMONEST = 8


def scores_part(texts: Sequence[ScoredText], metric: str) -> dict[str, Any]:
    found = [outcomes(text.reference, text.predicted) for text in texts]
    pooled = [outcome for own in found for outcome in own]
    kinds = Counter(outcome.kind for outcome in pooled)
    score = score_texts(texts, metric)
    by_size = sorted(score.types, key=lambda kind: -score.types[kind].gold)
    gold, predicted = [text.reference for text in texts], [text.predicted for text in texts]
    return {
        "score": score,
        "intervals": intervals(gold, predicted, metric=metric),
        "kinds": {kind: kinds[kind] for kind in ERROR_KINDS},
        "matrix_types": sorted(by_size[:_MATRIX_TYPES]),
        "confusion": confusion(pooled),
        "boundaries": Counter(o.spans[0].type for o in pooled if o.kind == BOUNDARY),
        "commonest": _commonest(texts, found),
        "texts": sorted(map(_for_script, texts, found), key=lambda text: -text["errors"]),
    }


def _commonest(texts: Sequence[ScoredText], found: Sequence[list[Outcome]]) -> list[Any]:
    errors = Counter(
        (
            outcome.kind,
            *(span and (text.text[span.start : span.end], span.type) for span in outcome),
        )
        for text, own in zip(texts, found, strict=True)
        for outcome in own
        if outcome.kind != RIGHT
    )
    return [(*error, count) for error, count in errors.most_common(_COMMONEST)]


def _for_script(text: ScoredText, own: list[Outcome]) -> dict[str, Any]:
    sure = dict(zip(text.predicted, text.confidences or (), strict=False))
    return {
        "id": text.id,
        "text": text.text,
        "errors": sum(outcome.kind != RIGHT for outcome in own),
        "outcomes": [
            (
                o.kind,
                o.gold,
                o.predicted,
                round(sure[o.predicted], 2) if o.predicted in sure else None,
            )
            for o in own
        ],
    }
