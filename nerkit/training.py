"""From an annotated corpus to a model."""

from __future__ import annotations

import logging
import time
from typing import Sequence

from nerkit import included
from nerkit.clock import Budget
from nerkit.documents import Document, fingerprint
from nerkit.errors import InputError
from nerkit.model import Model, Summary
from nerkit.parties import letters_as_parties
from nerkit.settings import Settings
from nerkit.taggers import Tagger
from nerkit.taggers.dictionary import DictionaryTagger

logger = logging.getLogger(__name__)

_USUAL_TEST_CHARACTERS = 300_000
# Merging and indexing more labelled text than this would leave no time to learn from it.
_CHARACTERS_A_SECOND = 20_000


def train(
    documents: Sequence[Document],
    settings: Settings | None = None,
    *,
    started: float | None = None,
    reserve: int | None = None,
    in_zip: bool = False,
) -> Model:
    """Train within ``settings.minutes`` of ``started`` (monotonic time; by default now).

    That time includes predicting ``reserve`` characters, by default a quarter of the corpus.
    ``in_zip`` makes any failure of a tagger a noted fallback to the next one.
    """
    settings = settings or Settings()
    annotated = [document for document in letters_as_parties(documents) if document.annotations]
    if not annotated and not in_zip:
        raise InputError("the corpus has no annotated texts to train on")
    if reserve is None:
        reserve = min(
            sum(len(document.text) for document in annotated) // 4, _USUAL_TEST_CHARACTERS
        )
    seconds = 60 * (settings.minutes or settings.profile.minutes)
    budget = Budget(time.monotonic() if started is None else started, seconds, reserve)

    tagger, summary = _fit(annotated, settings, budget, in_zip)
    summary.tagger = tagger.name
    logger.info("trained %s in %.0f s", tagger.name, time.monotonic() - budget.started)
    seen = {fingerprint(document.text) for document in annotated}
    return Model(tagger, settings, summary, seen | included.seen_fingerprints(settings.include))


def _fit(
    documents: Sequence[Document], settings: Settings, budget: Budget, in_zip: bool
) -> tuple[Tagger, Summary]:
    summary = Summary(settings.tagger)
    if not any(spans for document in documents for spans in document.annotations.values()):
        summary.fallbacks.append("the corpus has no entities, so the model will find none")
        logger.warning("%s", summary.fallbacks[0])
    elif settings.tagger != "dictionary":
        from nerkit.recipes import Recipe

        recipe = Recipe(_affordable(documents, budget), settings, budget, in_zip)
        summary = recipe.summary
        try:
            return recipe.run(), summary
        except Exception as error:
            if not in_zip:
                raise
            logger.exception("training failed")
            recipe.fall_back(f"{settings.tagger} failed, so the dictionary answers: {error!r:.200}")
    extra = [document for corpus in included.corpora(settings.include) for document in corpus]
    return DictionaryTagger.fit([*documents, *extra]), summary


def _affordable(documents: Sequence[Document], budget: Budget) -> Sequence[Document]:
    """All the documents, or as many as the time allows, chosen without regard to their order."""
    room = _CHARACTERS_A_SECOND * max(budget.seconds, 30)
    kept = set()
    for index in sorted(range(len(documents)), key=lambda at: fingerprint(documents[at].text)):
        room -= len(documents[index].text) * len(documents[index].annotations)
        kept.add(index)
        if room < 0:
            break
    if len(kept) < len(documents):
        logger.warning(
            "the time allows for %d of the %d texts; give more minutes to learn from them all",
            *(len(kept), len(documents)),
        )
    return [documents[index] for index in sorted(kept)]
