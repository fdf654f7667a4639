"""Which mentions in one document name the same person: average-linkage clustering."""

from __future__ import annotations

from typing import NamedTuple, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from nerkit.anonymize.distances import DISTANCES, THRESHOLDS, Distance
from nerkit.errors import InputError

MOST_NAMES = 20_000  # distinct ones in a document; their distances then take a few gigabytes


class Tree(NamedTuple):
    """The distinct names of a document, and SciPy's record of how they join."""

    names: list[str]
    joins: np.ndarray

    def people(self, threshold: float) -> dict[str, int]:
        """Each name's person, numbered from 0 in order of first mention."""
        clusters = fcluster(self.joins, threshold, "distance") if len(self.joins) else [0]
        numbers: dict[int, int] = {}
        return {n: numbers.setdefault(c, len(numbers)) for n, c in zip(self.names, clusters)}


def name_tree(
    text: str, mentions: Sequence[Sequence[int]], distance: Distance = DISTANCES["names"]
) -> Tree:
    places: dict[str, list[int]] = {}
    for start, end in sorted((mention[0], mention[1]) for mention in mentions):
        places.setdefault(text[start:end], []).append(start)
    if len(places) > MOST_NAMES:
        raise InputError(f"a document has {len(places)} distinct names; the limit is {MOST_NAMES}")
    if len(places) < 2:
        return Tree(list(places), np.zeros((0, 4)))
    pairs = squareform(distance(places), checks=False)
    return Tree(list(places), linkage(np.maximum(pairs, 0), "average"))


def group_names(text: str, mentions: Sequence[Sequence[int]]) -> list[int]:
    """The person of each ``(start, end)``, by the default distance and threshold."""
    people = name_tree(text, mentions).people(THRESHOLDS["names"])
    return [people[text[mention[0] : mention[1]]] for mention in mentions]
