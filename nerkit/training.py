"""From an annotated corpus to a model."""

from __future__ import annotations

from typing import Sequence

from nerkit.clock import Deadline
from nerkit.documents import Document
from nerkit.model import Model, Summary
from nerkit.settings import Settings
from nerkit.taggers.dictionary import DictionaryTagger


def train(
    documents: Sequence[Document],
    settings: Settings | None = None,
    *,
    deadline: Deadline | None = None,
) -> Model:
    settings = settings or Settings()
    return Model(DictionaryTagger.fit(documents), settings, Summary("dictionary"))
