"""A document's codes are those of its mentions."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Mapping, Sequence

from nerkit.clock import Deadline
from nerkit.coding.coder import MAX_SUGGESTIONS
from nerkit.coding.documents import CodedDocument, Suggestion
from nerkit.coding.mentions.linker import Linker, Pairs
from nerkit.coding.mentions.phrases import phrase
from nerkit.coding.mentions.spotting import MENTION, spot
from nerkit.documents import Document
from nerkit.model import Model, load
from nerkit.settings import Settings
from nerkit.taggers.neural import text_parts
from nerkit.text.spans import Entity, Span, outermost
from nerkit.training import train

logger = logging.getLogger(__name__)

_TAGGER_FOLDER = "tagger"
_SECONDS_WORTH_A_NETWORK = 60


class MentionCoder:
    name = "mentions"

    def __init__(self, model: Model, linker: Linker) -> None:
        self.model, self._linker = model, linker

    def suggest(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        suggestions = []
        for part in text_parts(texts):
            spotted = [
                [(phrase(text[mention.start : mention.end]), mention) for mention in found]
                for text, found in zip(part, spot(self.model.tagger, part))
            ]
            links = self._linker.link(words for found in spotted for words, _ in found if words)
            suggestions += [_pooled(found, links) for found in spotted]
        return suggestions

    def save(self, folder: Path) -> None:
        self.model.save(folder / _TAGGER_FOLDER)
        self._linker.save(folder)

    @classmethod
    def load(cls, folder: Path) -> MentionCoder:
        return cls(load(folder / _TAGGER_FOLDER), Linker.load(folder))


def mention_pairs(documents: Sequence[CodedDocument]) -> list[Pairs]:
    return [
        {(code, phrase(document.text[start:end])) for start, end, code in document.mentions}
        for document in documents
        if document.mentions
    ]


def fit_tagger(
    documents: Sequence[CodedDocument], settings: Settings, deadline: Deadline, reserve: int
) -> Model:
    """The time must also cover tagging ``reserve`` characters."""
    annotated = [
        Document(each.id, each.text, {"gold": frozenset(outermost(_spans(each)))})
        for each in documents
        if each.mentions is not None
    ]
    if settings.tagger == "best" and deadline.left < _SECONDS_WORTH_A_NETWORK:
        logger.warning("the time left allows only a dictionary of mentions; give more minutes")
        settings = settings.changed(tagger="dictionary")
    settings = settings.without_guidelines().changed(minutes=max(deadline.left / 60, 0.01))
    return train(annotated, settings, reserve=reserve)


def _spans(document: CodedDocument) -> set[Span]:
    return {Span(start, end, MENTION) for start, end, _ in document.mentions or ()}


def _pooled(
    found: Sequence[tuple[str, Entity]], links: Mapping[str, Mapping[str, float]]
) -> list[Suggestion]:
    """A code is missing only if every phrase is wrong about it. Repeats of a phrase are no news."""
    surest = dict(sorted(found, key=lambda pair: pair[1].confidence))
    missing: dict[str, float] = {}
    best: dict[str, Suggestion] = {}
    for words, mention in surest.items():
        for code, share in links.get(words, {}).items():
            chance = share * mention.confidence
            missing[code] = missing.get(code, 1) * (1 - chance)
            if code not in best or chance > best[code].score:
                best[code] = Suggestion(code, chance, mention.start, mention.end)
    ranked = sorted(missing, key=lambda code: (missing[code], code))[:MAX_SUGGESTIONS]
    return [best[code]._replace(score=1 - missing[code]) for code in ranked]
