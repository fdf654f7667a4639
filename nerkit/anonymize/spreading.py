"""Once something is hidden, its other forms in the document go too."""

from __future__ import annotations

from typing import Callable, Iterator, Sequence

from nerkit.anonymize.words import bare, name_parts, token_stems, word
from nerkit.text.spans import Entity, Span
from nerkit.text.tokens import Tokens

_SHORTEST_PHRASE = 4  # characters; «H» or «70» alone would hide much and protect nobody
_LONGEST_PHRASE = 12  # words


def other_forms(
    tokens: Tokens, found: Sequence[Entity], is_person: Callable[[str], bool]
) -> Iterator[Span]:
    yield from _name_words(tokens, [entity for entity in found if is_person(entity.type)])
    yield from _phrases(tokens, [entity for entity in found if not is_person(entity.type)])


def _name_words(tokens: Tokens, people: Sequence[Entity]) -> Iterator[Span]:
    """Each word of a name in any case or inflection; with a capital, also misspelt."""
    stems: dict[str, str] = {}
    typos: dict[str, str] = {}
    exact: dict[str, str] = {}
    for name, kind in dict.fromkeys((tokens.text[e.start : e.end], e.type) for e in people):
        for part, short in name_parts(name):
            if len(part.text) > 1 + short:  # an initial fits too many words
                exact[part.text] = kind
                stems.update(dict.fromkeys(part.stems, kind))
                typos.update(dict.fromkeys(part.typos, kind))
    if not stems:
        return

    def kind_of(token: str) -> str | None:
        text = bare(token)
        # Two letters of a stem would match half the language: «Пой» is no reason to hide «по».
        shortest = 2 if token[0].isupper() and len(text) > 2 else 3
        kinds = [stems[key] for key in token_stems(token) if key in stems and len(key) >= shortest]
        kinds += [exact[text]] if text in exact else []
        if not kinds and token[0].isupper():
            kinds = [typos[key] for key in word(token).typos if key in typos]
        return min(kinds, default=None)

    kinds = {token: kind_of(token) for token in set(tokens.words)}
    for index, token in enumerate(tokens.words):
        found = kinds[token]
        if found:
            first, stop = _with_initials(tokens, index)
            yield Span(int(tokens.starts[first]), int(tokens.ends[stop - 1]), found)


def _with_initials(tokens: Tokens, index: int) -> tuple[int, int]:
    def is_initial(at: int) -> bool:
        pair = tokens.words[at : at + 2] if at >= 0 else []
        return pair[1:] == ["."] and len(pair[0]) == 1 and pair[0].isupper()

    first, stop = index, index + 1
    while index - first < 6 and is_initial(first - 2):
        first -= 2
    while stop - index < 6 and is_initial(stop):
        stop += 2
    return first, stop


def _phrases(tokens: Tokens, others: Sequence[Entity]) -> Iterator[Span]:
    """Whole phrases in any case or inflection, whatever marks part their words."""
    at = [index for index, token in enumerate(tokens.words) if token[0].isalnum()]
    stems = {token: token_stems(token) for token in set(tokens.words)}
    by_first_stem: dict[str, dict[tuple[frozenset[str], ...], str]] = {}
    for entity in others:
        words = tokens.words[slice(*tokens.covering(entity.start, entity.end))]
        words = [token for token in words if token[0].isalnum()]
        if len("".join(words)) >= _SHORTEST_PHRASE and len(words) <= _LONGEST_PHRASE:
            phrase = tuple(stems[token] for token in words)
            for stem in phrase[0]:
                by_first_stem.setdefault(stem, {})[phrase] = entity.type
    flat = [stems[tokens.words[index]] for index in at]
    for first, keys in enumerate(flat):
        for key in sorted(keys & by_first_stem.keys()):
            for phrase, kind in by_first_stem[key].items():
                here = flat[first : first + len(phrase)]
                if len(here) == len(phrase) and all(a & b for a, b in zip(here, phrase)):
                    last = at[first + len(phrase) - 1]
                    yield Span(int(tokens.starts[at[first]]), int(tokens.ends[last]), kind)
