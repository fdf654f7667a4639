"""Scoring a file of predicted codes against the gold ones."""

import logging
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

from nerkit.coding.scoring import USUAL_RANKS, code_key, score
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit_tools.coding.columns import USUAL, Layout
from nerkit_tools.coding.labels import read_code_list, read_labels, read_predictions

logger = logging.getLogger(__name__)


def score_files(
    gold: PathLike,
    predicted: PathLike,
    *,
    codes: PathLike | None = None,
    exclude: Collection[str] = (),
    at: Sequence[int] = USUAL_RANKS,
    top: int | None = None,
    layout: Layout = USUAL,
) -> dict[str, Any]:
    """The figures over the gold's documents. One with no prediction has nothing right.

    ``codes`` lists the valid codes, and ``top`` keeps only each document's first predictions.
    """
    truth = read_labels(gold, layout)
    rankings = read_predictions(predicted, layout, truth)
    valid = None if codes is None else read_code_list(codes, layout.encoding)
    used = {code_key(code) for own in truth.values() for code in own}
    if not used - set(map(code_key, exclude)):
        raise InputError(f"{gold}: no gold codes to score against")
    if valid is not None and used.isdisjoint(map(code_key, valid)):
        raise InputError(f"{codes}: the list has none of the gold codes, such as {min(used)!r:.60}")
    if rankings and truth.keys().isdisjoint(rankings):
        raise InputError(
            f"{predicted}: none of its documents, such as {next(iter(rankings))!r:.60}, is in "
            f"{gold}, which has names like {next(iter(truth))!r:.60}"
        )
    unanswered = [name for name, own in truth.items() if own and name not in rankings]
    strays = [name for name in rankings if name not in truth]
    given = {code_key(code) for own in rankings.values() for code in own}
    for problem, names in {
        "gold documents with no prediction, which count as nothing found": unanswered,
        "predicted documents left out because the gold lacks them": strays,
        "codes to exclude that neither file has": [
            code for code in exclude if code_key(code) not in used and code_key(code) not in given
        ],
    }.items():
        if names:
            logger.warning("%s: %d, such as %.60r", problem, len(names), names[0])
    ranked = [dict(islice(rankings.get(name, {}).items(), top)) for name in truth]
    figures = score(list(truth.values()), ranked, valid=valid, exclude=exclude, at=at)
    return {
        **figures,
        "documents": len(truth),
        "gold_codes": sum(map(len, truth.values())),
        "predicted_codes": sum(map(len, ranked)),
    }
