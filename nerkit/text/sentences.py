"""Sentence boundaries, by one named rule for each reason to split or to go on."""

from __future__ import annotations

from typing import Iterator

from nerkit.text.tokens import LINE_BREAK, Tokens, gap_kind, plain

_ENDINGS = frozenset(".!?…")
_CLOSERS = frozenset("»”\"')]")
# These stand before what they name, so a capital after their full stop starts no sentence.
_LEADING_ABBREVIATIONS = frozenset(
    "акад англ ген гр д дж доц др зам им исп кв лат наб напр нем обл оз п пер пл пос пр проф "
    "просп р ред рис с св см ст стр т табл тов ул фр ч dr dra mr mrs ms prof sr sra st vs".split()
)
_DATE_ABBREVIATIONS = frozenset(("г", "гг", "в", "вв"))


def sentence_starts(tokens: Tokens) -> list[int]:
    """The index of each sentence's first token."""
    return list(_starts(tokens))


def _starts(tokens: Tokens) -> Iterator[int]:
    words = tokens.words
    ending = None  # the last ending mark, while only closing marks have followed it
    for index, (gap, word) in enumerate(zip(tokens.gaps, words)):
        if index == 0 or gap_kind(gap) == LINE_BREAK or (gap and _ends_here(words, ending, word)):
            yield index
        if word in _ENDINGS:
            ending = index
        elif gap or word not in _CLOSERS:
            ending = None


def _ends_here(words: list[str], ending: int | None, following: str) -> bool:
    if ending is None or _continues(following):
        return False
    if words[ending] != "." or ending == 0:
        return True
    return not (_is_initial(plain(words[ending - 1])) or _is_abbreviation(words, ending - 1))


def _continues(word: str) -> bool:
    return word[0].islower() or word in _ENDINGS or word in ",;:"


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isupper()


def _is_abbreviation(words: list[str], index: int) -> bool:
    word = plain(words[index]).lower()
    if word in _DATE_ABBREVIATIONS:
        # «в г. Москве» goes on, while «в 2005 г. Он уехал» ends.
        return index == 0 or not (words[index - 1].isdigit() or words[index - 1].isupper())
    return word in _LEADING_ABBREVIATIONS
