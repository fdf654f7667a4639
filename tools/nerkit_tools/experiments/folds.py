"""Dealing texts into folds."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from nerkit.annotators import reference
from nerkit.documents import Document, fingerprint
from nerkit.errors import InputError
from nerkit.guidelines import apply_guidelines
from nerkit.included import refuse_seen
from nerkit.parties import letters_as_parties
from nerkit.settings import Settings
from nerkit.text.spans import Span
from nerkit_tools.experiments.duplicates import copy_groups
from nerkit_tools.history import History

logger = logging.getLogger(__name__)
_TEXTS = ""  # counted beside the types, none of which has an empty name


@dataclass(frozen=True)
class Fold:
    number: int
    training: list[Document]
    held_out: list[Document]  # with no annotations: a tagger never gets its answers
    gold: list[list[Span]]


def split(
    documents: Sequence[Document], settings: Settings, count: int, history: History | None = None
) -> list[Fold]:
    """The folds that hold any text. The history, if given, keeps each text in its fold."""
    if count < 2:
        raise InputError(f"cross-validation needs 2 folds or more, got {count}")
    read = [document for document in letters_as_parties(documents) if document.annotations]
    gold = [
        apply_guidelines(document.text, sorted(spans), settings.guidelines)
        for document, spans in zip(read, reference(read), strict=True)
    ]
    if not any(gold):
        raise InputError("the corpus has no entities to score")
    if len(read) < len(documents):
        logger.warning("%d texts that nobody annotated are left out", len(documents) - len(read))
    texts = [document.text for document in read]
    refuse_seen(settings.include, texts)

    def assign(known: Mapping[str, int]) -> dict[str, int]:
        return assign_folds(texts, gold, count, known)

    places = history.remember_folds(count, assign) if history else assign({})
    homes = [places[fingerprint(text)] for text in texts]
    if len(set(homes)) < 2:
        raise InputError(f"all {len(texts)} texts were in one fold before; use other --folds")
    return [
        Fold(
            number,
            [d for d, home in zip(read, homes, strict=True) if home != number],
            [
                Document(d.id, d.text, types=d.types)
                for d, home in zip(read, homes, strict=True)
                if home == number
            ],
            [spans for spans, home in zip(gold, homes, strict=True) if home == number],
        )
        for number in sorted(set(homes))
    ]


def assign_folds(
    texts: Sequence[str], gold: Sequence[Iterable[Span]], count: int, known: Mapping[str, int]
) -> dict[str, int]:
    """Each text's fold, by fingerprint. ``known`` texts stay, unless that would part copies.

    The others are dealt in order, each to the fold that most lacks its types. No choice looks
    ahead, so appending texts moves none of the earlier ones.
    """
    keys, leaders = list(map(fingerprint, texts)), copy_groups(texts)
    if len(set(leaders)) < count:
        raise InputError(
            f"{count} folds need {count} different texts, and the corpus has {len(set(leaders))}"
        )
    homes: dict[int, int] = {}
    for key, leader in zip(keys, leaders, strict=True):
        if key in known:
            homes.setdefault(leader, known[key])
    loads: list[Counter[str]] = [Counter() for _ in range(count)]
    total: Counter[str] = Counter()
    for at in sorted(range(len(texts)), key=lambda at: keys[at] not in known):
        weights = Counter([_TEXTS, *sorted(span.type for span in gold[at])])
        total.update(weights)
        if leaders[at] not in homes:
            # How much the text would raise the squares of each fold's shares.
            costs = [
                sum(weight * load[kind] / total[kind] ** 2 for kind, weight in weights.items())
                for load in loads
            ]
            homes[leaders[at]] = costs.index(min(costs))
        loads[homes[leaders[at]]].update(weights)
    return {key: homes[leader] for key, leader in zip(keys, leaders, strict=True)}
