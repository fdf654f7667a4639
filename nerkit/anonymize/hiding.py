"""From a text to the same text with people and their data replaced."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Collection, Iterable, NamedTuple, Sequence, TypeVar

import regex

from nerkit.anonymize.detection import MARGIN, THRESHOLD, detect
from nerkit.anonymize.grouping import group_names
from nerkit.anonymize.likeness import could_be
from nerkit.anonymize.patterns import pattern_spans
from nerkit.anonymize.pseudonyms import Pseudonyms, Style
from nerkit.anonymize.spreading import other_forms
from nerkit.anonymize.words import bare
from nerkit.errors import InputError
from nerkit.model import Model
from nerkit.taggers.neural import text_parts
from nerkit.text.spans import Entity
from nerkit.text.spelling import Respelled
from nerkit.text.tokens import tokenize

_PERSON_TYPE = regex.compile(
    r"(?i)(?<![a-z])per(?![a-z])|person|name|nombre|apellido|part(?:y|e|ie|icip)|pa[tc]ient|doctor|"
    r"judge|juez|lawyer|abogad|author|autor|witness|testig|имя|фио|фамил|лицо|персон|судь|сторон"
)
PATTERN_TYPES = ("EMAIL", "PHONE", "ID")
_SURE = 0.5  # what is less sure is hidden, but sought elsewhere only if it has a capital


class Replacement(NamedTuple):
    start: int
    end: int
    type: str
    confidence: float  # the model's; 1 for a pattern, and 0 for another form of something found
    label: str


_Placed = TypeVar("_Placed", Entity, Replacement)


@dataclass(frozen=True)
class Anonymized:
    original: str
    replacements: list[Replacement]
    kept: list[Entity]  # found, and left showing whole

    @property
    def text(self) -> str:
        pieces, done = [], 0
        for each in self.replacements:
            pieces += [self.original[done : each.start], each.label]
            done = each.end
        return "".join(pieces) + self.original[done:]


def anonymize(
    model: Model,
    texts: Sequence[str],
    *,
    keep: Collection[str] = (),
    people: Collection[str] = (),
    style: Style = "letters",
    threshold: float = THRESHOLD,
    margin: float = MARGIN,
) -> list[Anonymized]:
    """Hide every type but those in ``keep``.

    ``people`` adds types that are people's names to those whose own names say so. A token is
    hidden if its chance of being of a hidden type reaches ``threshold``, or if it is among the
    ``margin`` share of its text's words that come nearest.
    """
    if isinstance(texts, str) or isinstance(keep, str) or isinstance(people, str):
        raise InputError("texts, keep and people must be lists, not single strings")
    known = [*model.tagger.types, *PATTERN_TYPES]
    for kind in (*keep, *people):
        if kind not in known:
            raise InputError(f"the model has no type {kind}; its types are {', '.join(known)}")
    return [
        hide(text, found, keep=keep, people=people, style=style)
        for part in text_parts(texts)
        for text, found in zip(part, detect(model, part, keep, threshold, margin))
    ]


def hide(
    text: str,
    found: Sequence[Entity],
    *,
    keep: Collection[str] = (),
    people: Collection[str] = (),
    style: Style = "letters",
) -> Anonymized:
    """Replace these entities, whatever has a tell-tale pattern, and their other forms."""
    plain = Respelled(text)  # so that no soft hyphen or stress mark hides a name or a number
    # A span that begins inside a letter, at its accent, takes the whole letter.
    moved = [
        e._replace(start=max(plain.index(e.start + 1) - 1, 0), end=plain.index(e.end))
        for e in found
    ]
    visible = [entity for entity in moved if entity.start < entity.end]
    replacements, kept = _hide(plain.text, visible, keep, people, style)
    return Anonymized(text, _as_typed(replacements, plain), _as_typed(kept, plain))


def _as_typed(spans: Iterable[_Placed], plain: Respelled) -> list[_Placed]:
    return [s._replace(start=plain.origins[s.start], end=plain.origins[s.end]) for s in spans]


def _hide(
    text: str, found: Sequence[Entity], keep: Collection[str], people: Collection[str], style: Style
) -> tuple[list[Replacement], list[Entity]]:
    persons = {e.type for e in found if e.type in people or _PERSON_TYPE.search(e.type)}
    is_person, tokens = persons.__contains__, tokenize(text)
    hidden = [entity for entity in found if entity.type not in keep]
    hidden += [Entity(*span, 1.0) for span in pattern_spans(text) if span.type not in keep]
    seeds = [e for e in hidden if e.confidence >= (THRESHOLD if text[e.start].isupper() else _SURE)]
    hidden += [Entity(*span, 0.0) for span in other_forms(tokens, seeds, is_person)]
    hidden, kept = _without_doubtful(hidden, [e for e in found if e.type in keep], is_person, text)
    merged = _merged(text, hidden, is_person)

    numbers = iter(group_names(text, [e[:2] for e in merged if is_person(e.type)]))
    labels = Pseudonyms(style, tokens.words)
    replacements = []
    for entity in merged:
        content, person = bare(text[entity.start : entity.end]), is_person(entity.type)
        identity = next(numbers) if person else regex.sub(r"\W", "", content)
        cyrillic = bool(regex.search("[а-я]", content))
        label = labels.of(entity.type, identity, person=person, cyrillic=cyrillic)
        replacements.append(Replacement(*entity, label))
    gone = {at for entity in merged for at in range(entity.start, entity.end)}
    return replacements, [e for e in kept if gone.isdisjoint(range(*e[:2]))]


def _without_doubtful(
    hidden: list[Entity], kept: list[Entity], is_person: Callable[[str], bool], text: str
) -> tuple[list[Entity], list[Entity]]:
    """A kept name that may be a hidden party's goes whole; one that cannot be stays whole.

    «Pérez» may be the party Juan Pérez. The judge «Ana Pérez» is not, unless the model has doubts.
    """
    homes = {at: e for e in kept if is_person(e.type) for at in range(e.start, e.end)}
    inside: dict[Entity, list[Entity]] = {}
    outside = []
    for entity in hidden:
        home = homes.get(entity.start)
        if home and is_person(entity.type) and entity.end <= home.end + 1:
            inside.setdefault(home, []).append(entity)
        else:
            outside.append(entity)
    parties = {text[e.start : e.end] for e in outside if is_person(e.type) and e.confidence}
    shared = could_be({text[home.start : home.end] for home in inside}, parties)
    doubtful = {
        home: max(spans, key=lambda span: span.confidence)
        for home, spans in inside.items()
        if text[home.start : home.end] in shared or any(span.confidence for span in spans)
    }
    outside += [span._replace(start=home.start, end=home.end) for home, span in doubtful.items()]
    return outside, [entity for entity in kept if entity not in doubtful]


def _merged(text: str, spans: Iterable[Entity], is_person: Callable[[str], bool]) -> list[Entity]:
    """Whole words only. Spans that overlap are one, and so are the doubtful pieces of a name."""
    merged: list[Entity] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, -span.confidence)):
        start, end = span.start, span.end
        while text[start - 1 : start].isalnum() and text[start].isalnum():
            start -= 1
        while text[end : end + 1].isalnum() and text[end - 1].isalnum():
            end += 1
        last = merged[-1] if merged else None
        if last and (start < last.end or _continues(last, span, text[last.end : start], is_person)):
            surer = last if last.confidence >= span.confidence else span
            merged[-1] = surer._replace(start=min(last.start, start), end=max(last.end, end))
        else:
            merged.append(span._replace(start=start, end=end))
    return merged


def _continues(last: Entity, span: Entity, gap: str, is_person: Callable[[str], bool]) -> bool:
    alike = last.type == span.type or (is_person(last.type) and is_person(span.type))
    return alike and gap in ("", " ", "-") and min(last.confidence, span.confidence) < _SURE
