"""How far annotators agree."""

from __future__ import annotations

from typing import Any, Sequence

from nerkit.documents import Document


def agreement(documents: Sequence[Document]) -> dict[str, Any]:
    """Plain data, ready for JSON. Figures are percentages, or None where there is no evidence.

    ``types``: [{type, exact, overlapping, spans}]
    ``pairs``: [{first, second, texts, exact, overlapping}]
    ``annotators``: [{annotator, texts, spans, precision, recall, habits: [sentence]}]
    ``texts``: [{id, annotators, expected_errors}], those most worth annotating again first
    """
    return {"types": [], "pairs": [], "annotators": [], "texts": []}
