"""The default distance between names, which knows how names are written and needs no training."""

from __future__ import annotations

import bisect
from collections import defaultdict
from typing import Iterable, Iterator, Mapping, Sequence

import numpy as np

from nerkit.anonymize.words import Part, Word, name_parts

UNRELATED = 1.0
# Two people for certain. It outweighs any number of links in an average, so a shared surname,
# which fits both, cannot join them.
DIFFERENT = 1e6
_SAME, _INFLECTED, _ABBREVIATED, _MISSPELT, _TRANSCRIBED = 1.0, 0.95, 0.8, 0.7, 0.6
_PATRONYMICS = ("ович", "евич", "овн", "евн", "ичн")


def name_distances(places: Mapping[str, Sequence[int]]) -> np.ndarray:
    """``places`` gives where each distinct name stands in the text, in order."""
    names = [name_parts(name) for name in places]
    starts = list(places.values())
    full = np.array([len(parts) > 1 and not _all_short(parts) for parts in names], bool)
    distances = np.where(full[:, None] & full, np.float32(DIFFERENT), np.float32(UNRELATED))
    for a, b in _related(names):
        short, long = (a, b) if len(names[a]) <= len(names[b]) else (b, a)
        distance = _distance(names[short], names[long])
        if distance < UNRELATED and len(names[short]) < len(names[long]):
            distance += 0.1 * _remoteness(starts[short], starts[long])
        distances[a, b] = distances[b, a] = distance
    np.fill_diagonal(distances, 0)
    return distances


def could_be(names: Iterable[str], others: Iterable[str]) -> set[str]:
    """Those of ``names`` that nothing tells apart from one of ``others``."""
    asked = list(names)
    parts = [name_parts(name) for name in (*asked, *others)]
    return {
        asked[a]
        for a, b in _related(parts)
        if a < len(asked) <= b and _distance(*sorted((parts[a], parts[b]), key=len)) < UNRELATED
    }


def _related(names: Sequence[list[Part]]) -> set[tuple[int, int]]:
    """The pairs worth comparing, which keeps a long document from costing its square."""
    blocks = defaultdict(set)
    for number, parts in enumerate(names):
        for key in _keys(parts) if parts else ():
            blocks[key].add(number)
    pairs: set[tuple[int, int]] = set()
    for (kind, _), members in blocks.items():
        some = [number for number in members if _looks_up(names[number], kind)]
        others = members.difference(some) if kind in ("initials", "sound") else members
        pairs.update((min(a, b), max(a, b)) for a in some for b in others if a != b)
    return pairs


def _keys(parts: list[Part]) -> Iterator[tuple[str, str]]:
    initials = "".join(part.word.text[:1] for part in parts)
    yield "initials", initials
    yield "words", " ".join(part.word.text for part in parts)
    for at, (word, _) in enumerate(parts):
        if len(word.text) > 1:
            yield from (("sound", sound) for sound in word.sounds)
            for form in word.stems | word.typos:
                yield "word", form
                yield from (("words", f"{form} {c}.") for c in initials[:at] + initials[at + 1 :])


def _looks_up(parts: list[Part], kind: str) -> bool:
    """Most names need two words in common. Weaker keys serve those that cannot have two."""
    if kind == "word":
        return len(parts) == 1 or _is_patronymic(parts[1:])
    if kind == "sound":
        return not any(part.word.cyrillic for part in parts)
    return kind == "words" or _all_short(parts)


def _likeness(a: Part, b: Part, full: bool) -> float:
    """``full``: both names have other words, which must agree too, so less is asked of each."""
    one, other = a.word, b.word
    if one.text == other.text:
        return _SAME
    if not one.stems.isdisjoint(other.stems):
        return _INFLECTED
    if (a.short and _shortens(one.text, other.text)) or (
        b.short and _shortens(other.text, one.text)
    ):
        return _ABBREVIATED
    if not one.typos.isdisjoint(other.typos):
        return _MISSPELT
    if one.cyrillic != other.cyrillic:
        return _TRANSCRIBED * any(full or len(sound) > 3 for sound in one.sounds & other.sounds)
    return 0.0


def _is_pet_form(a: Word, b: Word) -> bool:
    """Джо for Джозеф, or Alex for Alexander; but Luis is not Luisa."""
    short, long = sorted((a.text, b.text), key=len)
    return len(short) > 2 and long.startswith(short) and long[len(short) :] != "a"


def _shortens(short: str, long: str) -> bool:
    letters = iter(long)
    return short[:1] == long[:1] and all(letter in letters for letter in short)


def _distance(short: list[Part], long: list[Part]) -> float:
    full = len(short) > 1
    scores = {
        (i, j): _likeness(a, b, full) for i, a in enumerate(short) for j, b in enumerate(long)
    }
    if full and not scores[0, 0] and _is_pet_form(short[0].word, long[0].word):
        scores[0, 0] = _ABBREVIATED
    if long[-1] != short[-1] and not long[-1].short:
        # «Джон Керри» is not «Джон К. Смит»: a middle initial stands for no surname.
        scores.update({(len(short) - 1, j): 0.0 for j in range(1, len(long) - 1) if long[j].short})
    partners: dict[int, int] = {}
    for i, j in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[i, j] and i not in partners and j not in partners.values():
            partners[i] = j
    total = sum(scores[pair] for pair in partners.items())

    whole = any(
        scores[i, j] != _ABBREVIATED and len(short[i].word.text) > 1 for i, j in partners.items()
    )
    if not (whole or (len(partners) == len(long) > 1 and any(map(_all_short, (short, long))))):
        return DIFFERENT if full and len(partners) < len(short) else UNRELATED
    # A given name may look like a surname of either sex, so only last words are asked.
    same_surname = partners.get(len(short) - 1) == len(long) - 1
    if same_surname and {short[-1].word.gender, long[-1].word.gender} == {"m", "f"}:
        return DIFFERENT
    left = [part for i, part in enumerate(short) if i not in partners]
    left_over = [part for j, part in enumerate(long) if j not in partners.values()]
    if left and _is_patronymic(left) == _is_patronymic(left_over):
        return DIFFERENT
    if left and not (0 in partners and partners[0] == 0 and len(short) == 2):
        return DIFFERENT
    order = [partners[i] for i in sorted(partners)]
    if sum(a > b for a, b in zip(order, order[1:] + order[:1])) > 1:  # more than turned round
        return DIFFERENT
    by_given_name_alone = len(long) - 1 not in order
    return (
        0.5 * (1 - total / len(short)) + 0.1 * (len(long) > len(short)) + 0.1 * by_given_name_alone
    )


def _all_short(parts: list[Part]) -> bool:
    return all(part.short for part in parts)


def _is_patronymic(parts: list[Part]) -> bool:
    """Whether these words are just that: «Иван Петрович» may be «Иван Сидоров»."""
    return len(parts) == 1 and any(stem.endswith(_PATRONYMICS) for stem in parts[0].word.stems)


def _remoteness(short: Sequence[int], long: Sequence[int]) -> float:
    """From 0 to 1. A short name means whoever was last named in full, or the first one named."""
    gaps = []
    for start in short[:20]:
        before = bisect.bisect(long, start)
        gaps.append(1 - 500 / (500 + start - long[before - 1]) if before else 1.0)
    return (sum(gaps) / len(gaps) + long[0] / (500 + long[0])) / 2
