"""Turn the offsets that another tool counted into Python indices of the text as given."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate, product
from typing import Any, Callable, Iterator, NamedTuple, Sequence

from nerkit.documents import checked_span
from nerkit.errors import InputError
from nerkit.formats.decoding import BOM
from nerkit.formats.records import Tally
from nerkit.text.spans import Span

CHARACTERS, UTF16 = "characters", "utf-16"
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_NUMBER = re.compile(r"\s*[0-9]{1,15}\s*")
_RECOUNTED = "texts whose offsets were recounted (UTF-16 units, line ends or byte-order mark)"


class Mention(NamedTuple):
    """An entity as a file gives it, not yet checked."""

    start: Any
    end: Any
    type: Any
    quote: str | None  # its text, where the file carries that
    place: str


def has_astral(text: str) -> bool:
    """Whether the text has characters, such as emoji, that are two UTF-16 units."""
    return _ASTRAL.search(text) is not None


def locate(
    text: str, mentions: Sequence[Mention], tally: Tally, units: str | None = CHARACTERS
) -> list[Span]:
    """One span for each mention. Quotes settle how offsets were counted; else ``units`` does.

    With neither, the count that puts more entity edges on word boundaries wins.
    """
    mentions = [m._replace(start=_whole(m.start), end=_whole(m.end)) for m in mentions]
    if any(mention.quote for mention in mentions):
        return _by_quotes(text, mentions, tally)
    if units == CHARACTERS or not has_astral(text):
        return _spans(text, mentions)
    in_units = _recounted(mentions, _counting(text, utf16=True))
    if in_units == mentions or (units is None and _prefers_characters(text, mentions, in_units)):
        return _spans(text, mentions)
    tally[_RECOUNTED] += 1
    return _spans(text, in_units)


def in_utf16(text: str, spans: Sequence[Span]) -> list[Span]:
    positions = _positions(text, utf16=True)
    return [Span(positions[start], positions[end], kind) for start, end, kind in spans]


def _whole(value: Any) -> Any:
    """Spreadsheets and data frames turn 12 into "12" or 12.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value


def _spans(text: str, mentions: Sequence[Mention]) -> list[Span]:
    return [checked_span(mention[:3], text, mention.place) for mention in mentions]


def _by_quotes(text: str, mentions: list[Mention], tally: Tally) -> list[Span]:
    nearest: list[Mention] = []
    for candidate in _candidates(text, mentions):
        wrong = [mention for mention in candidate if not _fits(text, mention)]
        if not wrong:
            tally[_RECOUNTED] += candidate is not mentions
            return _spans(text, candidate)
        nearest = min(nearest or wrong, wrong, key=len)
    start, end, _ = _spans(text, nearest[:1])[0]
    raise InputError(
        f"{nearest[0].place}: the entity is given as {nearest[0].quote!r:.60}, "
        f"but the text at {start}-{end} is {text[start:end]!r:.60}"
    )


def _candidates(text: str, mentions: list[Mention]) -> Iterator[list[Mention]]:
    yield mentions
    # Editors and git change line ends and byte-order marks after the offsets were counted.
    for first, line_end, utf16 in product(
        (0, -1 if text.startswith(BOM) else 1),
        (None, 1 if "\r\n" in text else 2),
        (False, True)[: 1 + has_astral(text)],
    ):
        yield _recounted(mentions, _counting(text, utf16, line_end, first))


def _fits(text: str, mention: Mention) -> bool:
    start, end, _, quote, _ = mention
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        return False
    return not quote or text[start:end] == quote or _squeezed(text[start:end]) == _squeezed(quote)


def _squeezed(quote: str) -> str:
    """Tools trim quotes, and write a line break in them as a space or as a backslash and n."""
    return "".join(quote.replace("\\n", "").replace("\\r", "").split())


def _positions(text: str, utf16: bool, line_end: int | None = None, first: int = 0) -> list[int]:
    """The other tool's offset of each index, if it counted a line end as ``line_end`` units."""
    widths = [1 + (utf16 and character > "\uffff") for character in text]
    if line_end is not None:
        for match in re.finditer("\r?\n", text):
            widths[match.start()] += line_end - len(match.group())
    return list(accumulate(widths, initial=first))


def _counting(
    text: str, utf16: bool, line_end: int | None = None, first: int = 0
) -> Callable[[Any], Any]:
    positions = _positions(text, utf16, line_end, first)

    def index(offset: Any) -> Any:
        if type(offset) is not int:
            return offset
        at = bisect_right(positions, offset) - 1
        if at > 0 and positions[at - 1] == offset:
            return at - 1  # before a carriage return that was not counted
        return at + max(offset - positions[-1], 0)

    return index


def _recounted(mentions: list[Mention], index: Callable[[Any], Any]) -> list[Mention]:
    return [m._replace(start=index(m.start), end=index(m.end)) for m in mentions]


def _prefers_characters(text: str, as_given: list[Mention], in_units: list[Mention]) -> bool:
    given, recounted = _tidiness(text, as_given), _tidiness(text, in_units)
    if given == recounted >= 0:
        raise InputError(
            f"{as_given[0].place}: the text has emoji, and its offsets fit both ways of counting; "
            f'add "offsets": "{CHARACTERS}" or "offsets": "{UTF16}" to the record'
        )
    return given >= recounted


def _tidiness(text: str, mentions: list[Mention]) -> int:
    """How many signs there are of entities that start and end with a word; -1 if impossible."""
    if not all(_fits(text, mention) for mention in mentions):
        return -1
    return sum(
        (not text[inner].isspace()) + text[inner].isalnum() + 2 * (not _glued(text, edge))
        for start, end, *_ in mentions
        for edge, inner in ((start, start), (end, end - 1))
    )


def _glued(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()
