"""How well names were grouped. Each distinct name string of a document counts once."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn import metrics

from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit_tools.names.mentions import read_mentions

People = Mapping[str, Hashable]  # each name's person


def aligned(gold: Sequence[People], guessed: Sequence[People]) -> list[tuple[list[int], list[int]]]:
    """Both sides' people as numbers, for the documents with two names or more."""
    if any(None in people.values() for people in gold):
        raise InputError("every gold mention needs its person, as [start, end, person]")
    pairs = [
        (_numbered(list(truth.values())), _numbered([guess[name] for name in truth]))
        for truth, guess in zip(gold, guessed, strict=True)
        if len(truth) > 1
    ]
    if not pairs:
        raise InputError("no document has two different names, so there is nothing to group")
    return pairs


def _numbered(people: list[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(person, len(numbers)) for person in people]


def pair_scores(truth: list[int], guess: list[int]) -> tuple[float, float]:
    """The share of pairs judged rightly, and the adjusted Rand index.

    From pair counts directly: fitting a threshold asks this thousands of times.
    """

    def pairs(labels: np.ndarray) -> int:
        sizes = np.unique(labels, return_counts=True)[1]
        return int((sizes * (sizes - 1)).sum()) // 2

    a, b = np.array(truth), np.array(guess)
    every, both, first, second = (
        len(a) * (len(a) - 1) // 2,
        pairs(a * len(b) + b),
        pairs(a),
        pairs(b),
    )
    wrong = first + second - 2 * both
    chance = first * second / every
    return 1 - wrong / every, (both - chance) / ((first + second) / 2 - chance) if wrong else 1.0


def score_groups(gold: Sequence[People], guessed: Sequence[People]) -> dict[str, Any]:
    """Means over the documents that have two distinct names or more."""
    rows = []
    for truth, guess in aligned(gold, guessed):
        accuracy, ari = pair_scores(truth, guess)
        rows.append(
            (
                accuracy,
                *metrics.homogeneity_completeness_v_measure(truth, guess),
                ari,
                truth == guess,
            )
        )
    names = ("pair_accuracy", "homogeneity", "completeness", "v_measure", "ari", "fully_right")
    return {"documents": len(rows), **dict(zip(names, np.mean(rows, axis=0).tolist(), strict=True))}


def score_files(gold: PathLike, grouped: PathLike, encoding: str | None = None) -> dict[str, Any]:
    """Documents are paired by their text, and must have the same mentions."""
    truth = read_mentions(gold, encoding)
    guesses = {
        (text.text, *sorted(text.people())): text for text in read_mentions(grouped, encoding)
    }
    guessed = []
    for text in truth:
        partner = guesses.get((text.text, *sorted(text.people())))
        if partner is None or None in partner.people().values():
            raise InputError(f"{grouped}: no people for the mentions of document {text.id!r:.40}")
        guessed.append(partner.people())
    return score_groups([text.people() for text in truth], guessed)
