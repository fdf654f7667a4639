"""Line up a gold corpus with predictions for it, and score them."""

import logging
import os.path
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats import read_corpus
from nerkit.parties import letters_as_parties
from nerkit.scoring import Score, score
from nerkit.text.spans import Span

logger = logging.getLogger(__name__)


class Aligned(NamedTuple):
    documents: list[Document]  # of the gold corpus
    gold: list[frozenset[Span]]
    predicted: list[frozenset[Span]]


def score_files(
    gold: PathLike,
    predicted: PathLike,
    *,
    metric: str = "macro",
    types: Collection[str] | None = None,
    encoding: str | None = None,
    partial: bool = False,
) -> Score:
    aligned = align(gold, predicted, types=types, encoding=encoding, partial=partial)
    return score(aligned.gold, aligned.predicted, metric=metric)


def align(
    gold: PathLike,
    predicted: PathLike,
    *,
    types: Collection[str] | None = None,
    encoding: str | None = None,
    partial: bool = False,
) -> Aligned:
    """Pair texts by their content, in any order and under any ids.

    A text on one side only is an error. With ``partial``, a gold text without predictions
    counts as nothing found, and other texts are ignored. A changed text is always an error.
    """
    truth = list(letters_as_parties(read_corpus(gold, types=types, encoding=encoding)))
    if not any(document.annotations for document in truth):
        raise InputError(f"{gold} holds no annotated texts to score against")
    guesses = letters_as_parties(read_corpus(predicted, encoding=encoding, keep_unannotated=True))
    if not any(document.annotations for document in guesses):
        raise InputError(f"{predicted} holds no predictions; make them with `nerkit tag`")
    partners = _partners(truth, guesses)
    missing = [document for at, document in enumerate(truth) if at not in partners]
    gold_texts = {document.text for document in truth}
    extra = [document for document in guesses if document.text not in gold_texts]
    _refuse_changed(missing, extra, predicted)
    unmatched = _unmatched(missing, "gold texts have no predictions") + _unmatched(
        extra, "predicted texts are not in the gold corpus"
    )
    if unmatched and not (partial and partners):
        advice = "--partial scores the gold texts anyway" if partners else "no text is in both"
        raise InputError(f"{predicted}: {'; '.join(unmatched)}; {advice}")
    if unmatched:
        logger.warning("%s", "; ".join(unmatched))
    found = _labels(guesses, predicted)
    spans = (found[partners[at]] if at in partners else () for at in range(len(truth)))
    wanted = [
        frozenset(s for s in own if (types is None or s.type in types) and document.covers(s.type))
        for document, own in zip(truth, spans, strict=True)
    ]
    return Aligned(truth, _labels(truth, gold), wanted)


def _partners(truth: Sequence[Document], guesses: Sequence[Document]) -> dict[int, int]:
    """For each gold text, the predicted one with the same content; of several, the namesake."""
    copies: dict[str, dict[str, int]] = {}
    for at, document in enumerate(guesses):
        if document.annotations:
            copies.setdefault(document.text, {})[document.id] = at
    return {
        at: same.get(document.id, next(iter(same.values())))
        for at, document in enumerate(truth)
        if (same := copies.get(document.text))
    }


def _refuse_changed(missing: Iterable[Document], extra: Iterable[Document], path: PathLike) -> None:
    namesakes = {document.id: document.text for document in extra}
    for document in missing:
        if (other := namesakes.get(document.id)) is not None:
            at = len(os.path.commonprefix([document.text, other]))  # noqa: RUF071 (texts)
            raise InputError(
                f"{path}: text {document.id!r:.40} differs from the gold one at character {at} "
                f"({other[at : at + 15]!r} for {document.text[at : at + 15]!r}), "
                "so their offsets cannot be compared"
            )


def _unmatched(documents: Sequence[Document], what: str) -> list[str]:
    return [f"{len(documents)} {what} (the first is {documents[0].id!r:.40})"] if documents else []


def _labels(documents: Sequence[Document], path: PathLike) -> list[frozenset[Span]]:
    if all(len(document.annotations) <= 1 for document in documents):
        return [frozenset().union(*document.annotations.values()) for document in documents]
    from nerkit.annotators import reference

    logger.info(
        "%s has several annotators for a text: using their merged labels "
        "(`nerkit merge --method habits` saves them, which makes scoring quicker)",
        path,
    )
    return reference(documents)
