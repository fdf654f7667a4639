"""A page for checking an anonymisation: doubtful spans first, then both texts side by side."""

from pathlib import Path
from typing import Any, NamedTuple

from nerkit.anonymize.hiding import Anonymized
from nerkit_tools.html import write_page

_DOUBTFUL_BELOW = 0.9
_CONTEXT = 50


class _Piece(NamedTuple):
    original: str
    result: str
    role: str  # "", "hidden" or "kept"
    start: int


def review_entry(name: str, source: Path, result: Anonymized) -> dict[str, Any]:
    text = result.original
    spans: list[tuple[Any, str, str]] = [
        (each, each.label, "hidden") for each in result.replacements
    ]
    spans = sorted(spans + [(each, "", "kept") for each in result.kept], key=lambda at: at[0].start)
    lines: list[list[_Piece]] = [[]]
    doubts, done = [], 0

    def add_plain(stop: int) -> None:
        for number, line in enumerate(text[done:stop].split("\n")):
            lines.extend([[]] if number else [])
            lines[-1].append(_Piece(line, line, "", done))

    for span, label, role in spans:
        add_plain(span.start)
        original, done = text[span.start : span.end], span.end
        lines[-1].append(_Piece(original, label or original, role, span.start))
        if span.confidence < _DOUBTFUL_BELOW:
            around = text[max(span.start - _CONTEXT, 0) : span.start], text[done : done + _CONTEXT]
            doubts.append({"span": span, "role": role, "original": original, "around": around})
    add_plain(len(text))
    return {"name": name, "source": str(source), "lines": lines, "doubts": doubts}


def write_review(path: Path, documents: list[dict[str, Any]]) -> None:
    """What was left showing comes before what was hidden, since only that can leak."""
    doubts = [{**doubt, "name": each["name"]} for each in documents for doubt in each["doubts"]]
    doubts.sort(key=lambda doubt: (doubt["role"] != "kept", doubt["span"].confidence))
    values = {"title": "Anonymisation review", "documents": documents, "doubts": doubts}
    write_page(path, "review.html", private=True, **values)
