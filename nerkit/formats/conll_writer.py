"""Write CoNLL, cutting tokens at entities' edges so that no span has to move."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from typing import Iterable, Iterator
from urllib.parse import quote

from nerkit.documents import Document
from nerkit.formats.conll import DOCUMENT_START
from nerkit.formats.records import Tally, one_word, readings
from nerkit.text.sentences import sentence_starts
from nerkit.text.spans import Span, outermost
from nerkit.text.tokens import Tokens, tokenize


def lines(documents: Iterable[Document], scheme: str, tally: Tally) -> Iterator[str]:
    for document in documents:
        tally["confidences left out"] += len(document.confidences)
        tokens = tokenize(document.text)
        for who, spans in readings(document):
            flat = outermost(spans)
            tally["nested or overlapping spans left out"] += len(spans) - len(flat)
            about = {"id": document.id}
            about.update({"unannotated": "1"} if who is None else {"annotator": who})
            yield from _reading(tokens, flat, about, scheme, tally)


def _reading(
    tokens: Tokens, spans: list[Span], about: dict[str, str], scheme: str, tally: Tally
) -> Iterator[str]:
    text = tokens.text
    starts, ends = _cut(tokens, spans)
    breaks = set(tokens.starts[sentence_starts(tokens)[1:]].tolist())
    tags = ["O"] * len(starts)
    details: list[dict[str, str]] = [{} for _ in starts]
    for span in spans:
        first, stop = bisect_left(starts, span.start), bisect_right(ends, span.end)
        if first >= stop:
            tally["spans of nothing but spaces left out"] += 1
            continue
        kind = one_word(span.type)
        adjacent = first > 0 and tags[first - 1][2:] == kind
        tags[first:stop] = [f"{mark}-{kind}" for mark in _marks(stop - first, adjacent, scheme)]
        breaks.difference_update(starts[first + 1 : stop])
        if span.start < starts[first]:
            details[first]["lead"] = str(starts[first] - span.start)
        if span.end > ends[stop - 1]:
            details[stop - 1]["trail"] = str(span.end - ends[stop - 1])
    followers = [*starts, len(text)]
    before = {"before": text[: followers[0]]} if followers[0] else {}
    yield _row(DOCUMENT_START, {**about, **before}, "O") + "\n"
    for start, end, following, tag, detail in zip(starts, ends, followers[1:], tags, details):
        usual = "" if following == len(text) else "\n" if following in breaks else " "
        if text[end:following] != usual:
            detail["after"] = text[end:following]
        yield _row(text[start:end], detail, tag) + ("" if usual == " " else "\n")


def _cut(tokens: Tokens, spans: list[Span]) -> tuple[list[int], list[int]]:
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    edges = {edge for span in spans for edge in span[:2]}
    inner = [edge for edge in edges if bisect_left(starts, edge) > bisect_right(ends, edge)]
    return sorted(starts + inner), sorted(ends + inner)


def _marks(length: int, adjacent: bool, scheme: str) -> str:
    if scheme == "bioes":
        return "S" if length == 1 else "B" + "I" * (length - 2) + "E"
    return ("B" if scheme == "iob2" or adjacent else "I") + "I" * (length - 1)


def _row(token: str, details: dict[str, str], tag: str) -> str:
    middle = "|".join(f"{key}={_escaped(value)}" for key, value in details.items())
    return f"{token}\t{middle or '_'}\t{tag}\n"


def _escaped(value: str) -> str:
    return re.sub(r"[^\w.@/:-]", lambda match: quote(match[0]), value)
