"""From coded documents to a model."""

from __future__ import annotations

import logging
import time
from typing import Any, Sequence

from nerkit.clock import Budget
from nerkit.coding import thresholds
from nerkit.coding.coder import CLASSICAL
from nerkit.coding.documents import CodedDocument, CodeList, Suggestion
from nerkit.coding.filtering import in_one_spelling, rare_and_frequent, without
from nerkit.coding.model import CodingModel
from nerkit.coding.scoring import score
from nerkit.errors import InputError
from nerkit.settings import Settings

logger = logging.getLogger(__name__)


def train(
    documents: Sequence[CodedDocument],
    settings: Settings | None = None,
    *,
    code_list: CodeList | None = None,
    started: float | None = None,
) -> CodingModel:
    """Train within ``settings.minutes`` of ``started`` (monotonic time; by default now)."""
    settings = settings or Settings()
    seconds = 60 * (settings.minutes or settings.profile.minutes)
    budget = Budget(time.monotonic() if started is None else started, seconds, reserve=0)
    own = settings.coding
    documents, code_list = in_one_spelling(documents, code_list)
    documents = _with_valid_codes(documents, code_list)
    rare, frequent = rare_and_frequent(documents, own)
    if rare or frequent:
        logger.info("left out %d rare and %d frequent codes", len(rare), len(frequent))
        documents = without(documents, rare | frequent)
        if not any(document.codes for document in documents):
            raise InputError("no code is left to learn; lower min_documents or raise max_share")

    if own.model in CLASSICAL:
        from nerkit.coding.classical import fit_and_hold_out as fit
    else:
        from nerkit.coding.recipes import fit_coder as fit
    coder, suggestions, held_out = fit(documents, code_list, settings, budget.work)

    valid = None if code_list is None else frozenset(code_list)
    rule = "relative" if own.threshold_rule == "tuned" else own.threshold_rule
    threshold = thresholds.Threshold(rule, own.threshold)
    model = CodingModel(coder, threshold, valid, frozenset(frequent), settings.as_dict())
    rankings = [model.allowed(ranking) for ranking in suggestions]
    gold = [document.codes for document in held_out]
    if any(gold):
        if own.threshold_rule == "tuned":
            model.threshold = thresholds.tune(rankings, gold)
        sets = [model.threshold.cut(ranking) for ranking in rankings]
        model.held_out = {"documents": len(gold), **figures(gold, rankings, sets)}
    return model


def figures(
    gold: Sequence[frozenset[str]],
    rankings: Sequence[Sequence[Suggestion]],
    sets: Sequence[Sequence[Suggestion]],
) -> dict[str, Any]:
    """Precision, recall and F1 of the sets, with the other figures of the whole rankings."""
    ranked, cut = (
        score(gold, [{found.code: found.score for found in own} for own in side])
        for side in (rankings, sets)
    )
    of_sets = ("_precision", "_recall", "_f1")
    return {name: (cut if name.endswith(of_sets) else ranked)[name] for name in ranked}


def _with_valid_codes(
    documents: list[CodedDocument], code_list: CodeList | None
) -> list[CodedDocument]:
    used = {code for document in documents for code in document.codes}
    if not used:
        raise InputError("the documents have no codes to learn from")
    invalid = set() if code_list is None else used - set(code_list)
    if invalid == used:
        raise InputError(f"none of the documents' codes, such as {min(used)!r:.60}, is in the list")
    if invalid:
        logger.warning(
            "codes left out because the list lacks them: %d, such as %.60r",
            *(len(invalid), min(invalid)),
        )
    return without(documents, invalid)
