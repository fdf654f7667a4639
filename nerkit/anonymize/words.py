"""The words of a personal name, with the keys under which their other forms meet them."""

from __future__ import annotations

import functools
import itertools
import unicodedata
from typing import NamedTuple

import regex

from nerkit.text.stems import fold
from nerkit.text.tokens import plain, tokenize

_ENDINGS = frozenset(
    "а я у ю е и ы о ь й ой ей ом ем ым им ою ею ью ого его ому ему ая ую ий ый ых их ые ие "
    "ыми ими ам ям ами ями ах ях".split()
)
# Titles and particles say nothing of who is meant.
_FILLERS = frozenset(
    "de del la las los el al da das do dos di van von der den bin ibn don dona dna dr dra sr "
    "sra srta lic ing esc prof mr mrs ms sir де дель ла ле ал ел аль ель фон ван дер бен ибн "
    "сер мистер миссис мисс господин госпожа гражданин гражданка".split()
)
_HONORIFIC = regex.compile(r"(?i)\bг-(?:н\w{0,2}|ж\w{1,2})\b|\bгр\.")
_MASCULINE = regex.compile(r"..(?:[ое]в|[иы]н)(?:ым|е)?$|[сц]к(?:ий|ого|ому|им|ом)$|[ое]вич..?$")
_FEMININE = regex.compile(r"..(?:[ое]в|[иы]н)ой$|[сц]к(?:ая|ую)$|[ое]вн(?:а|ы|е|у|ой)$")
_NUMERAL = regex.compile("[IVX]+")
_ADJECTIVE = regex.compile(r"(...+?)(?:[ое]в)?ск(?:[иоу][йемх]|ая|ую|ого|ому|ими)")
_RUSSIAN_LETTER, _MARK = regex.compile("[а-я]"), regex.compile(r"\p{M}")
_LOOKALIKES = str.maketrans("aceopxykmthb", "асеорхукмтнв")
# Consonants by class, which is as much as survives a change of alphabet. Some have two readings.
_SPELLINGS = regex.compile(r"дж|dzh|sch|[zs]h|t?ch|ph|th|t[sz]|т[сц]|ck|.")
_SOUNDS = {
    **{letter: [sound] for letter, sound in zip("bdfklmnprtvбдфклмнпртв", "bdfklmnprtv" * 2)},
    **{spelling: ["g"] for spelling in ("дж", "dzh", "zh", "ж", "g", "г")},
    **{spelling: ["s"] for spelling in "sch sh tch ts tz s z ш щ ч ц с з тс тц".split()},
    **{"q": ["k"], "ck": ["k"], "ph": ["f"], "x": ["ks"], "th": ["t", "s"], "c": ["k", "s"]},
    **{"ch": ["s", "k", ""], "j": ["g", ""], "w": ["v", ""], "h": ["", "g"]},
}
_MOST_READINGS = 32
_SHORTEST_WITH_TYPO = 5


class Word(NamedTuple):
    text: str  # in lower case, without accents
    stems: frozenset[str]
    typos: frozenset[str]  # the stems, with and without any one letter
    sounds: frozenset[str]
    cyrillic: bool
    gender: str  # "m" or "f" where the ending settles it


@functools.lru_cache(maxsize=100_000)
def word(token: str) -> Word:
    text = bare(token)
    stems = token_stems(token)
    cyrillic = "а" <= text[:1] <= "я"
    typos = {
        stem[:at] + stem[at + 1 :]
        for stem in stems
        if len(stem) >= _SHORTEST_WITH_TYPO
        # A first letter or a last vowel tells people apart: Fernández, Hernández; Mario, María.
        for at in (*range(1, len(stem) - (cyrillic or stem[-1] in "aeiou")), len(stem))
    }
    sounds = frozenset(sound for stem in stems for sound in _sounds(stem))
    gender = "m" if _MASCULINE.search(text) else "f" if _FEMININE.search(text) else ""
    return Word(text, stems, frozenset(typos), sounds, cyrillic, gender)


def _sounds(text: str) -> set[str]:
    readings = itertools.product(*(_SOUNDS.get(part, [""]) for part in _SPELLINGS.findall(text)))
    joined = map("".join, itertools.islice(readings, _MOST_READINGS))
    return {"".join(sound for sound, _ in itertools.groupby(each)) for each in joined} - {""}


@functools.lru_cache(maxsize=100_000)
def bare(token: str) -> str:
    text = fold(plain(token)).replace("э", "е")
    if text.isascii():
        return text
    if _RUSSIAN_LETTER.search(text):  # a Latin letter typed for its twin
        text = text.translate(_LOOKALIKES)
    apart = unicodedata.normalize("NFKD", text.replace("й", "\0"))
    return _MARK.sub("", apart).replace("\0", "й")


@functools.lru_cache(maxsize=100_000)
def token_stems(token: str) -> frozenset[str]:
    """Every stem that a Russian word may have; other words are their own stems."""
    text = bare(token)
    if not "а" <= text[-1:] <= "я":
        return frozenset([text])
    stems = {text, *(text[:-size] for size in (1, 2, 3)[: len(text)] if text[-size:] in _ENDINGS)}
    if len(text) > 2 and text[-2] in "ео" and text[-1] in "влцкн":  # Павел, Павла; Лев, Льва
        stems.update(text[:-2] + soft + text[-1] for soft in ("", "ь"))
    adjective = token.islower() and _ADJECTIVE.fullmatch(text)
    if adjective:  # «ельцинский» is of Ельцин, while «Ельцинский» would be a surname
        stems.add(adjective[1])
    return frozenset(stem for stem in stems if stem == text or len(stem) >= 3 - (len(text) < 5))


class Part(NamedTuple):
    word: Word
    short: bool  # an initial, or an abbreviation such as "Ma."


def name_parts(name: str) -> list[Part]:
    """The words that identify a person, with "SURNAME, Name" turned round."""
    surname, comma, given = _HONORIFIC.sub(" ", name).partition(",")
    tokens = tokenize(f"{given} {surname}" if comma else surname).words
    parts = []
    for before, token, following in zip(["", *tokens], tokens, [*tokens[1:], ""]):
        if token[0].isalnum():
            text = word(token).text
            short = len(text) == 1 or (following == "." and len(text) < 5) or token[-1] in "ªº"
            short &= following == "." or not _NUMERAL.fullmatch(token)
            # Among capitalised words a small one is no name, unless attached: «Буш-младший».
            stray = token.islower() and not name.islower() and before != "-"
            parts.append((Part(word(token), short), stray or text in _FILLERS))
    return [part for part, filler in parts if not filler] or [part for part, _ in parts]
