"""Turn the offsets that another tool counted into Python indices of the text as given."""

from __future__ import annotations

import operator
import re
import unicodedata
from typing import Any, Iterator, NamedTuple, Sequence

from nerkit.documents import checked_span
from nerkit.errors import InputError
from nerkit.formats.counting import Counting, has_astral, index_of, other_countings
from nerkit.formats.records import Tally
from nerkit.text.spans import Span

CHARACTERS, UTF16 = "characters", "utf-16"
PROBABLY_CHARACTERS = "probably characters"  # as a format demands, but no record states
_NUMBER = re.compile(r"\s*[0-9]{1,15}\s*")
_LETTER = r"(?:[^\W_\u0e00-\u0eff\u2e80-\u9fff]|[\u0300-\u036f\xad])"  # of scripts with spaces
_IN_WORD = re.compile(_LETTER * 2)
_RECOUNTED = "texts whose offsets were recounted (emoji, line ends, accents or byte-order mark)"
_TELLING_CUTS = 2  # one word cut in two may be an annotator's slip


class Mention(NamedTuple):
    """An entity as a file gives it, not yet checked."""

    start: Any
    end: Any
    type: Any
    quote: str | None  # its text, where the file carries that
    place: str


def locate(
    text: str, mentions: Sequence[Mention], tally: Tally, units: str | None = None
) -> list[Span]:
    """One span for each mention.

    How offsets were counted is settled by quotes, else by ``units``, else by word boundaries.
    """
    given = [
        m
        if type(m.start) is type(m.end) is int
        else Mention(_whole(m.start), _whole(m.end), *m[2:])
        for m in mentions
    ]
    if any(mention.quote for mention in given):
        found = _by_quotes(text, given)
    elif units in (CHARACTERS, UTF16):
        found = _recounted(text, given, Counting(utf16=True)) if units == UTF16 else given
    else:
        found = _by_word_boundaries(text, given, units)
    tally[_RECOUNTED] += found != given
    return [checked_span(mention[:3], text, mention.place) for mention in found]


def plain_spans(text: str, rows: Sequence[Sequence[Any]]) -> list[Span] | None:
    """The spans of a record that leaves ``locate`` nothing to do, checked in bulk; else None."""
    starts, ends, kinds = zip(*rows)
    is_plain = (
        {*map(type, starts + ends)} == {int}
        and min(starts) >= 0
        and max(ends) <= len(text)
        and all(map(operator.lt, starts, ends))
        and {*map(type, kinds)} == {str}
        and all(kind and kind == kind.strip() for kind in set(kinds))
        and not any(other_countings(text))
    )
    return list(map(Span._make, rows)) if is_plain else None


def count_shifted(text: str, spans: Sequence[Span], tally: Tally) -> None:
    """With no quotes to check, this is all that shows an edited text or ends counted inclusive."""
    cut = [_is_in_word(text, end) or _is_in_word(text, start) for start, end, _ in spans[:5]]
    if sum(cut) > max(1, len(cut) / 2):
        tally["texts whose offsets seem shifted, since most entities cut a word"] += 1


def is_quoted_whole(text: str, mention: Mention) -> bool:
    """Whether its quote is all that lies between its edges, however those were counted."""
    if not mention.quote or _squeezed(mention.quote) not in _squeezed(text):
        return False
    given = mention._replace(start=_whole(mention.start), end=_whole(mention.end))
    return any(_fits(text, candidate) for (candidate,) in _every_way(text, [given]))


def in_utf16(text: str, spans: Sequence[Span]) -> list[Span]:
    offsets = Counting(utf16=True).offsets(text)
    return [Span(offsets[start], offsets[end], kind) for start, end, kind in spans]


def _whole(value: Any) -> Any:
    """Spreadsheets and data frames turn 12 into "12" or 12.0."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, str) and _NUMBER.fullmatch(value) else value


def _recounted(text: str, mentions: list[Mention], counting: Counting) -> list[Mention]:
    offsets = counting.offsets(text)
    return [
        m._replace(start=index_of(m.start, offsets), end=index_of(m.end, offsets)) for m in mentions
    ]


def _every_way(text: str, given: list[Mention]) -> Iterator[list[Mention]]:
    yield given
    for way in other_countings(text, of_lost_characters=True):
        yield _recounted(text, given, way)


def _by_quotes(text: str, given: list[Mention]) -> list[Mention]:
    nearest: list[Mention] = []
    for candidate in _every_way(text, given):
        wrong = [mention for mention in candidate if not _fits(text, mention)]
        if not wrong:
            return candidate
        nearest = min(nearest or wrong, wrong, key=len)
    culprit = nearest[0]
    start, end, _ = checked_span(culprit[:3], text, culprit.place)
    raise InputError(
        f"{culprit.place}: the entity is given as {culprit.quote!r:.60}, "
        f"but the text at {start}-{end} is {text[start:end]!r:.60}"
    )


def _fits(text: str, mention: Mention) -> bool:
    start, end, _, quote, _ = mention
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        return False
    return not quote or text[start:end] == quote or _squeezed(text[start:end]) == _squeezed(quote)


def _squeezed(quote: str) -> str:
    """Tools trim quotes, and write a line break in them as a space or as a backslash and n."""
    words = quote.replace("\\n", "").replace("\\r", "").split()
    return unicodedata.normalize("NFC", "".join(words))


def _by_word_boundaries(text: str, given: list[Mention], units: str | None) -> list[Mention]:
    ways = list(other_countings(text))
    if not ways:
        return given
    cuts = _cuts(text, given)
    # Letters are seldom decomposed until after annotation, so there one cut is enough.
    others = [_recounted(text, given, w) for w in ways if cuts >= _TELLING_CUTS - w.composed]
    if uncut := [candidate for candidate in others if _cuts(text, candidate) == 0]:
        return max(uncut, key=lambda candidate: _tidiness(text, candidate))
    if units == PROBABLY_CHARACTERS or not has_astral(text):
        return given
    # Python and JavaScript both write such files, so neither count is the default.
    in_units = _recounted(text, given, Counting(utf16=True))
    tidy, tidy_in_units = _tidiness(text, given), _tidiness(text, in_units)
    if in_units != given and tidy == tidy_in_units >= 0:
        raise InputError(
            f"{given[0].place}: the text has emoji, and its offsets fit both ways of counting; "
            f'add "offsets": "{CHARACTERS}" or "offsets": "{UTF16}" to the record'
        )
    return given if tidy >= tidy_in_units else in_units


def _cuts(text: str, mentions: list[Mention]) -> int:
    """How many entity edges fall inside a word; a telling number if some fall off the text."""
    if not all(_fits(text, mention) for mention in mentions):
        return _TELLING_CUTS
    return sum(_is_in_word(text, edge) for mention in mentions for edge in mention[:2])


def _is_in_word(text: str, edge: int) -> bool:
    return edge > 0 and _IN_WORD.match(text, edge - 1) is not None


def _tidiness(text: str, mentions: list[Mention]) -> int:
    """How many signs there are of entities that start and end with a word; -1 if impossible."""
    if not all(_fits(text, mention) for mention in mentions):
        return -1
    ends = [text[at] for start, end, *_ in mentions for at in (start, end - 1)]
    uncut = len(ends) - _cuts(text, mentions)
    return 2 * uncut + sum((not end.isspace()) + end.isalnum() for end in ends)
