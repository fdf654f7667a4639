"""Holding documents out. Copies of a text stay together, and the order of the files is moot."""

from __future__ import annotations

import hashlib
from typing import Sequence

from nerkit.coding.documents import CodedDocument
from nerkit.documents import fingerprint


def fold_numbers(documents: Sequence[CodedDocument], count: int, seed: int) -> list[int]:
    """Each document's fold, from 0. With few distinct texts the last folds are empty."""
    keys = [hashlib.sha256(f"{seed} {fingerprint(d.text)}".encode()).digest() for d in documents]
    numbers = {key: rank % count for rank, key in enumerate(sorted(set(keys)))}
    return [numbers[key] for key in keys]


def folds(
    documents: Sequence[CodedDocument], count: int, seed: int
) -> list[tuple[list[CodedDocument], list[CodedDocument]]]:
    """Up to ``count`` pairs of training and held-out documents, neither of them empty."""
    numbers = fold_numbers(documents, count, seed)
    pairs = (
        (
            [document for document, own in zip(documents, numbers) if own != number],
            [document for document, own in zip(documents, numbers) if own == number],
        )
        for number in sorted(set(numbers))
    )
    return [pair for pair in pairs if pair[0]]
