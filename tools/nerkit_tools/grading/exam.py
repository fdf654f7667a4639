"""The texts that a zip trains on and is scored on."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from nerkit.annotators import reference
from nerkit.documents import Document, fingerprint
from nerkit.errors import InputError
from nerkit.parties import letters_as_parties
from nerkit.text.spans import Span

log = logging.getLogger(__name__)
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.2, 100


@dataclass(frozen=True)
class Exam:
    train: Sequence[Document]
    test: Sequence[Document]
    gold: Sequence[frozenset[Span]]  # stays in this process

    @classmethod
    def of(cls, train: Sequence[Document], test: Sequence[Document] | None = None) -> "Exam":
        """No text is on both sides. Without ``test``, a part of ``train`` is held out."""
        for name, corpus in {"training": train, "test": train if test is None else test}.items():
            if not corpus or not all(document.annotations for document in corpus):
                raise InputError(f"the {name} corpus must hold texts, all of them annotated")
        train, test = letters_as_parties(train), test and letters_as_parties(test)
        keys = [fingerprint(document.text) for document in train]
        hidden = {fingerprint(document.text) for document in test or ()}
        if test is None or hidden == set(keys):
            distinct = sorted(set(keys))
            count = min(_MOST_HELD_OUT, max(1, round(len(distinct) * _HELD_OUT_SHARE)))
            hidden = set(distinct[:count])
            test = [document for document in test or train if fingerprint(document.text) in hidden]
            log.warning(
                "there is no separate test corpus, so %d of the %d texts are held out to score",
                len(test),
                len(train),
            )
        elif shared := sum(key in hidden for key in keys):
            log.warning("%d training texts are also test texts, and are left out", shared)
        kept = [document for document, key in zip(train, keys, strict=True) if key not in hidden]
        if not kept:
            raise InputError("every training text is also a test text; give more texts")
        return cls(kept, test, reference(test))

    @property
    def training_types(self) -> set[str]:
        labels = (spans for document in self.train for spans in document.annotations.values())
        return {span.type for spans in labels for span in spans}
