"""Scores of ranked codes against each document's gold codes."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from typing import Collection, Iterable, Mapping, Sequence

Ranking = Mapping[str, float]  # codes, best first, with their scores
USUAL_RANKS = (1, 3, 5)


def code_key(code: str) -> str:
    """What the spellings of one code have in common."""
    return code.lower() if code.isascii() else unicodedata.normalize("NFC", code.casefold())


def average_precision(gold: Collection[str], ranked: Iterable[str]) -> float:
    """The precision at each right code, summed and divided by the number of gold codes."""
    wanted = set(map(code_key, gold))
    found, total = 0, 0.0
    for rank, code in enumerate(dict.fromkeys(map(code_key, ranked)), 1):
        if code in wanted:
            found += 1
            total += found / rank
    return total / len(wanted)


def mean_average_precision(
    gold: Sequence[Collection[str]], ranked: Sequence[Iterable[str]]
) -> float:
    """The mean over the documents that have gold codes. Case and repeats do not count."""
    _check_lengths(gold, ranked)
    return _mean([average_precision(*pair) for pair in zip(gold, ranked) if pair[0]])


def score(
    gold: Sequence[Collection[str]],
    predicted: Sequence[Ranking],
    *,
    valid: Iterable[str] | None = None,
    exclude: Iterable[str] = (),
    at: Sequence[int] = USUAL_RANKS,
) -> dict[str, float | None]:
    """Every figure, from 0 to 1. Precision, recall and F1 take each ranking as a set.

    Codes that are not ``valid`` leave the rankings; those in ``exclude`` leave the gold too.
    """
    _check_lengths(gold, predicted)
    left_out = set(map(code_key, exclude))
    allowed = None if valid is None else set(map(code_key, valid))
    truth = [set(map(code_key, codes)) - left_out for codes in gold]
    rankings = [_cleaned(ranking, allowed, left_out) for ranking in predicted]
    coded = [(codes, list(ranking)) for codes, ranking in zip(truth, rankings) if codes]
    return {
        "map": mean_average_precision(truth, rankings),
        **{
            f"precision_at_{k}": _mean([len(codes & set(top[:k])) / k for codes, top in coded])
            for k in at
        },
        **_set_figures(truth, rankings),
        **_areas(truth, rankings),
    }


def _check_lengths(gold: Sequence[object], predicted: Sequence[object]) -> None:
    if len(gold) != len(predicted):
        raise ValueError(f"{len(gold)} documents have gold codes, but {len(predicted)} are ranked")


def _cleaned(ranking: Ranking, allowed: set[str] | None, left_out: set[str]) -> Ranking:
    kept: dict[str, float] = {}
    for code, value in ranking.items():
        key = code_key(code)
        if key not in left_out and (allowed is None or key in allowed):
            kept.setdefault(key, value)
    return kept


def _set_figures(truth: list[set[str]], rankings: list[Ranking]) -> dict[str, float]:
    """Macro averages are over the codes that are gold or predicted anywhere."""
    wanted = Counter(code for codes in truth for code in codes)
    given = Counter(code for ranking in rankings for code in ranking)
    right = Counter(c for codes, ranking in zip(truth, rankings) for c in codes if c in ranking)
    codes = sorted(wanted + given)
    each = [_prf(right[code], given[code], wanted[code]) for code in codes]
    micro = _prf(*(sum(counts.values()) for counts in (right, given, wanted)))
    figures = {}
    for at, name in enumerate(("precision", "recall", "f1")):
        values = [own[at] for own in each]
        figures[f"micro_{name}"] = micro[at]
        figures[f"macro_{name}"] = _mean(values)
        figures[f"weighted_{name}"] = _mean(values, [wanted[code] for code in codes])
    return figures


def _prf(right: int, given: int, wanted: int) -> tuple[float, float, float]:
    return right / max(given, 1), right / max(wanted, 1), 2 * right / max(given + wanted, 1)


def _areas(truth: list[set[str]], rankings: list[Ranking]) -> dict[str, float | None]:
    """ROC-AUC over the gold's codes. A code that a ranking lacks comes below every score."""
    right: dict[str, list[float]] = defaultdict(list)
    wrong: dict[str, list[float]] = defaultdict(list)
    wanted = Counter(code for codes in truth for code in codes)
    for codes, ranking in zip(truth, rankings):
        for code in codes:
            right[code].append(ranking.get(code, float("-inf")))
        for code in ranking.keys() - codes:
            if code in wanted:
                wrong[code].append(ranking[code])
    # A code of every document has no curve.
    curves = sorted(code for code, count in wanted.items() if count < len(truth))
    if not curves:
        return dict.fromkeys(("micro_roc_auc", "macro_roc_auc", "weighted_roc_auc"))
    each = [_area(right[code], wrong[code], len(truth)) for code in curves]
    pooled = ([value for values in side.values() for value in values] for side in (right, wrong))
    return {
        "micro_roc_auc": _area(next(pooled), next(pooled), len(truth) * len(wanted)),
        "macro_roc_auc": _mean(each),
        "weighted_roc_auc": _mean(each, [wanted[code] for code in curves]),
    }


def _area(right: list[float], wrong: list[float], cases: int) -> float:
    """The chance that a right case outscores a wrong one, without listing the unscored ones."""
    wrong = sorted(wrong)
    unscored = cases - len(right) - len(wrong)
    wins = sum(
        unscored / 2
        if value == float("-inf")
        else unscored + (bisect_left(wrong, value) + bisect_right(wrong, value)) / 2
        for value in right
    )
    return wins / (len(right) * (cases - len(right)))


def _mean(values: Sequence[float], weights: Sequence[int] | None = None) -> float:
    weights = [1] * len(values) if weights is None else weights
    return sum(value * weight for value, weight in zip(values, weights)) / max(sum(weights), 1)
