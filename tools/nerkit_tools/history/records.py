"""What the history holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from nerkit.documents import Document
from nerkit.scoring import Score, Spans, score
from nerkit.text.spans import Entity, Span

Kind = Literal["cv", "check", "submission", "codes"]
Status = Literal["unfinished", "finished", "failed"]


@dataclass(frozen=True)
class ScoredText:
    """A text, the spans that it was scored against, and what was predicted for it."""

    id: str
    text: str
    reference: tuple[Span, ...]
    predicted: tuple[Span, ...]
    confidences: tuple[float, ...] | None = None  # one for each predicted span, if known
    fold: int | None = None  # from 0, in a cv


@dataclass(frozen=True)
class Run:
    """One recorded command. ``History.texts(run.id)`` gives its predicted spans."""

    id: int
    kind: Kind
    created: datetime  # aware, in the local time zone
    status: Status
    label: str  # the tagger that ran, or the zip's name
    settings: dict[str, Any]  # as ``Settings.as_dict``; empty for a stranger's zip
    code_hash: str
    corpus_hash: str
    score: Score | None
    seconds: float | None
    peak_memory: int | None  # bytes
    details: dict[str, Any]  # anything else that the command recorded

    def as_dict(self) -> dict[str, Any]:
        figures = self.score.as_dict() if self.score else {"score": None}
        return {**vars(self), "created": self.created.isoformat(timespec="seconds"), **figures}


@dataclass(frozen=True)
class Submission:
    run: Run
    zip: Path  # the kept copy
    zip_hash: str
    uploaded: datetime | None  # None until the user confirms the upload
    server_score: float | None


def scored_texts(
    documents: Sequence[Document],
    reference: Sequence[Spans],
    predicted: Sequence[Spans],
    fold: int | None = None,
) -> list[ScoredText]:
    """Line documents up with their spans, which may be tuples, ``Span`` or ``Entity``."""
    texts = []
    for document, truth, guesses in zip(documents, reference, predicted, strict=True):
        found = sorted(guesses, key=tuple)
        confidences = tuple(float(span.confidence) for span in found if isinstance(span, Entity))
        texts.append(
            ScoredText(
                document.id,
                document.text,
                _spans(sorted(truth, key=tuple)),
                _spans(found),
                confidences or None,
                fold,
            )
        )
    return texts


def _spans(spans: Spans) -> tuple[Span, ...]:
    return tuple(Span(int(span[0]), int(span[1]), str(span[2])) for span in spans)


def score_texts(texts: Iterable[ScoredText], metric: str = "macro") -> Score:
    texts = list(texts)
    return score([t.reference for t in texts], [t.predicted for t in texts], metric=metric)
