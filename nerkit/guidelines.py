"""The contest's written boundary rules, for Russian. Each is a setting, and is never inferred."""

from __future__ import annotations

from typing import Iterable

import regex

from nerkit.settings.labels import Guidelines
from nerkit.text.spans import AnySpan, outermost
from nerkit.text.spelling import Respelled

_SPACE = r"[^\S\r\n]"
_REACH = 40  # characters before a span that a rule may look at


def _any_of(words: str) -> str:
    return "(?:" + "|".join(word.replace("_", _SPACE + "+") for word in words.split()) + ")"


_PREPOSITIONS = _any_of(
    "в_течение во? со? по до ко? на за от из об?о? после передо? через около между при для под "
    "спустя накануне"
)
_PREPOSITION_BEFORE = regex.compile(rf"(?ri)(?<![\w-]){_PREPOSITIONS}{_SPACE}+")
_PREPOSITION_FIRST = regex.compile(rf"(?i){_PREPOSITIONS}\s")
_ADJECTIVE_ENDING = _any_of("[иыо]й [ая]я [ое]е [иы]е [ое]го [ое]му [иыое]м [иы]х [иы]ми ей [ую]ю")
# In «на декабрьском саммите» the preposition belongs to the summit.
_DATE_ADJECTIVE = regex.compile(
    rf"(?i)[\w-]+(?:ск|шн|годн|летн|дневн|недельн|месячн|есн){_ADJECTIVE_ENDING}"
)

_CASE = _any_of("[аяуюеиыоьй] [оеё][йм] ью [ая]ми? [ая]х [ое]в и[яиюейх] ие[йм] ия[мх] иями") + "?"
# Before a bare Russian word these are part of the name: «банк России», «партия Зелёных».
_KINDS_OF_BODY = _any_of(
    "банк парти групп группировк клуб команд агентств движени организаци фонд завод предприяти "
    "объединени систем сет"
)
_KINDS_OF_FIRM = _any_of(
    "(?:авиа|теле|кино|гос)?компани (?:гос)?корпораци фирм холдинг концерн газет журнал издани "
    "(?:теле)?канал радиостанци информагентств портал"
)
_DESCRIBED_ORGANIZATION = regex.compile(
    rf"(?:\p{{Ll}}[\p{{Ll}}-]*{_ADJECTIVE_ENDING}\s+){{0,3}}"
    rf"(?:(?i:{_KINDS_OF_FIRM}|{_KINDS_OF_BODY}){_CASE}\s+(?=[«\"„“].*[»\"“”]$)"
    rf"|(?:{_KINDS_OF_FIRM}|{_KINDS_OF_BODY}){_CASE}\s+(?=[A-Z]\P{{Cyrillic}}*$)"
    rf"|{_KINDS_OF_FIRM}{_CASE}\s+(?=\p{{Lu}}\S*$))"
)
# Posts, trades and family words. Titles (король, сэр, патриарх) are part of a name, and not here.
_POSTS = _any_of(
    "президент премьер министр глав (?:ген)?директор председател губернатор мэр депутат сенатор "
    "канцлер лидер руководител (?:ген)?секретар (?:ген)?прокурор судь адвокат посол посл спикер "
    "представител начальник заместител тренер журналист корреспондент писател режисс[её]р "
    "акт[её]р актрис певец певц певиц футболист бизнесмен брать братьев с[её]стр сест[её]р "
    "семь супруг"
)
_DESCRIBED_PERSON = regex.compile(
    rf"(?:\p{{Ll}}[\p{{Ll}}-]*\s+){{0,3}}(?:\p{{L}}+-)?{_POSTS}{_CASE}\s+(?=\p{{Lu}})"
)
# A capital may mark a surname («Мэр Иванов», but «Глава Сергей»), so only these count with one.
_OPENING_POST = regex.compile(
    rf"(?:Президент|Премьер(?:-министр)?|Министр|Губернатор|Депутат|Сенатор|Брать){_CASE}"
    r"\s+(?=\p{Lu})"
)
_DESCRIPTORS = {
    "ORGANIZATION": (_DESCRIBED_ORGANIZATION,),
    "PERSON": (_DESCRIBED_PERSON, _OPENING_POST),
}

_CLOSERS = {"«": "»", '"': '"', "„": "“”", "“": "”"}
_STRAY = ",;: \t\r\n"


def apply_guidelines(text: str, spans: Iterable[AnySpan], guidelines: Guidelines) -> list[AnySpan]:
    """Move the spans' edges as the rules that are on demand. No span grows into another.

    The result is in order and without overlaps. With every rule off, the spans come back as given.
    """
    switched = (
        (guidelines.quotes, _with_quotes),  # first too: a descriptor shows by the quotes after it
        (guidelines.descriptors, _without_descriptor),
        (guidelines.quotes, _with_quotes),
        (guidelines.prepositions, _with_preposition),
    )
    rules = [rule for on, rule in switched if on]
    if not rules:
        return list(spans)
    flat, plain = outermost(spans), Respelled(text)
    for number, span in enumerate(flat):
        floor = flat[number - 1].end if number else 0
        ceiling = flat[number + 1].start if number + 1 < len(flat) else len(text)
        for rule in rules:
            edges = plain.index(span.start), plain.index(span.end)
            moved = rule(plain.text, *edges, span.type)
            start, end = plain.origins[moved[0]], plain.origins[moved[1]]
            if moved != edges and floor <= start < end <= ceiling:
                span = flat[number] = span._replace(start=start, end=end)
    return flat


def _without_descriptor(text: str, start: int, end: int, kind: str) -> tuple[int, int]:
    if text[start - 1 : start] not in _CLOSERS:  # in quotes, every word is the name
        for pattern in _DESCRIPTORS.get(kind, ()):
            descriptor = pattern.match(text[start:end])
            if descriptor:
                return start + descriptor.end(), end
    return start, end


def _with_quotes(text: str, start: int, end: int, kind: str) -> tuple[int, int]:
    """Quotes around an organisation's name are in; other punctuation at the edges is out."""
    name = text[start:end]
    start, end = end - len(name.lstrip(_STRAY)), start + len(name.rstrip(_STRAY))
    if kind not in ("ORGANIZATION", "PERSON", "DATE") or start >= end:
        return start, end
    name, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if _is_quoted(name):
        return (start, end) if kind == "ORGANIZATION" else (start + 1, end - 1)
    if not _is_balanced(name):
        # Half a pair: take in the other half if it is next to the span, else drop this one.
        mended = [(start, end + 1), (start - 1, end)] if kind == "ORGANIZATION" else []
        mended += [(start + 1, end), (start, end - 1), (start, end + 1)]
        for first, stop in mended:
            if first >= 0 and stop <= len(text) and _is_balanced(text[first:stop]):
                return first, stop
    elif kind == "ORGANIZATION" and after and _is_quoted(before + name + after):
        return start - 1, end + 1
    return start, end


def _is_quoted(name: str) -> bool:
    return len(name) > 2 and name[-1] in _CLOSERS.get(name[0], "") and _is_balanced(name[1:-1])


def _is_balanced(name: str) -> bool:
    waiting: list[str] = []
    for sign in name:
        if waiting and sign in waiting[-1]:
            waiting.pop()
        elif sign in _CLOSERS:
            waiting.append(_CLOSERS[sign])
        elif sign in "»”":
            return False
    return not waiting


def _with_preposition(text: str, start: int, end: int, kind: str) -> tuple[int, int]:
    if (
        kind != "DATE"
        or _PREPOSITION_FIRST.match(text, start, end)
        or _DATE_ADJECTIVE.fullmatch(text, start, end)
    ):
        return start, end
    preposition = _PREPOSITION_BEFORE.match(text, max(start - _REACH, 0), start)
    return (preposition.start() if preposition else start), end
