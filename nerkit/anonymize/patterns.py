"""Personal data with a form of its own, which is hidden whatever the model says."""

from __future__ import annotations

from typing import Iterator

import regex

from nerkit.text.spans import Span

# Web pages put zero-width spaces into long addresses and numbers, to let them wrap.
_UNSEEN = r"\p{Cf}{0,3}+"
_GAP = rf"(?:{_UNSEEN}[ \xa0\u202f\u2009./\p{{Pd}}]{_UNSEEN}|\p{{Cf}})"
_AREA = rf"\(\+?\d++\){_GAP}?"
_NAME, _HOST = rf"[\w.%+'-]{_UNSEEN}", rf"(?:{_UNSEEN}[\w-])++"
_EMAIL = regex.compile(rf"(?<!{_NAME})(?:{_NAME})++ ?@ ?{_HOST}(?:{_UNSEEN}\.{_HOST})*+")
# Digits in groups, perhaps with a country code, brackets, and a letter or two at either end.
_NUMBER = regex.compile(
    rf"(?<!\w)(?:\+ ?|\p{{Lu}}{{1,4}}-?)?(?:{_AREA})?\d++(?:(?:{_GAP}?{_AREA}|{_GAP}| - )\d++)*+"
    r"(?:-?\p{Lu}{1,2}(?!\w))?"
)
_CODE = regex.compile(r"\b(?=(?:\p{Lu}*+\d){6})[\p{Lu}\d]{8,34}\b")  # as in a CURP or an IBAN
_DATE = regex.compile(
    r"\d\d?([./-])\d\d?\1\d{4}|\d{4}([./-])\d\d?\2\d\d?|(?:19|20)\d\d ?\p{Pd} ?(?:19|20)\d\d"
)
_FEWEST_DIGITS = 7
_PHONE = regex.compile(r"\+|\(\d{2,5}\)|\d{3}-\d\d-\d\d$")


def pattern_spans(text: str) -> Iterator[Span]:
    """E-mail addresses, and numbers of seven digits or more that are not dates."""
    if "@" in text:
        yield from (Span(*match.span(), "EMAIL") for match in _EMAIL.finditer(text))
    yield from (Span(*match.span(), "ID") for match in _CODE.finditer(text))
    for match in _NUMBER.finditer(text):
        digits = sum(
            map(str.isdigit, _DATE.sub("", match[0]) if _DATE.match(match[0]) else match[0])
        )
        if digits >= _FEWEST_DIGITS - match[0][0].isalpha():
            yield Span(*match.span(), "PHONE" if _PHONE.search(match[0]) else "ID")
