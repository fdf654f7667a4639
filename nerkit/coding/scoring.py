"""Scores of ranked codes against each document's gold codes."""

from __future__ import annotations

from typing import Collection, Sequence


def average_precision(gold: Collection[str], ranked: Sequence[str]) -> float:
    """The precision at each right code, summed and divided by the number of gold codes."""
    wanted = {code.casefold() for code in gold}
    found, total = 0, 0.0
    for rank, code in enumerate(dict.fromkeys(code.casefold() for code in ranked), 1):
        if code in wanted:
            found += 1
            total += found / rank
    return total / len(wanted)


def mean_average_precision(
    gold: Sequence[Collection[str]], ranked: Sequence[Sequence[str]]
) -> float:
    """The mean over the documents that have gold codes. Case and repeats do not count."""
    if len(gold) != len(ranked):
        raise ValueError(f"{len(gold)} documents have gold codes, but {len(ranked)} are ranked")
    values = [average_precision(*pair) for pair in zip(gold, ranked) if pair[0]]
    return sum(values) / len(values) if values else 0.0
