"""The likely stems of a phrase's code and the endings of each, with the evidence for them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from nerkit.coding.mentions.lexicon import LIKENESSES, Evidence, Lexicon

_STEMS_BY_EACH_SIGN = 5


class Stems(NamedTuple):
    phrases: np.ndarray  # [candidates]
    stems: np.ndarray  # [candidates]
    features: np.ndarray  # [candidates, features]


def stem_candidates(lexicon: Lexicon, evidence: Evidence) -> Stems:
    """The stems that lead by any one sign."""
    starts = lexicon.table.stem_edges[:-1]
    likeness = np.maximum.reduceat(evidence.likeness, starts, axis=1)
    signs = np.dstack([likeness, evidence.margins[0]])  # [phrases, stems, signs]
    place = min(_STEMS_BY_EACH_SIGN, len(starts) - 1)
    bars = -np.partition(-signs, place, axis=1)[:, place, None]
    leaders = signs.max(axis=1)
    phrases, stems = np.nonzero((signs > bars).any(axis=2) | (len(starts) <= place + 1))
    counts = np.add.reduceat(lexicon.counts, starts)[stems]
    chosen = signs[phrases, stems]
    features = [chosen, chosen - leaders[phrases], evidence.lengths[phrases], np.log1p(counts)]
    return Stems(phrases, stems, np.column_stack([*features, counts > 0]).astype(np.float32))


def ending_features(
    lexicon: Lexicon, evidence: Evidence, phrase: int, stem: int, hidden: int | None = None
) -> np.ndarray:
    """[endings, features]: the evidence for each ending, whole and modifier by modifier.

    The ``hidden`` ending is treated as one that this stem was never seen with.
    """
    table = lexicon.table
    codes = slice(*table.stem_edges[stem : stem + 2])
    whole = np.zeros((len(table.endings), LIKENESSES + 1), np.float32)
    whole[table.ending_of[codes], :-1] = evidence.likeness[phrase, codes]
    whole[table.ending_of[codes], -1] = np.log1p(lexicon.counts[codes])
    if hidden is not None:
        whole[hidden] = 0
    leaders = whole.max(axis=0)
    features = [whole, whole - leaders, np.full(len(whole), evidence.lengths[phrase])]
    for values, margins in zip(table.endings.T, evidence.margins[1:]):
        best = np.zeros((margins.shape[1], whole.shape[1]), np.float32)
        np.maximum.at(best, values, whole)
        behind = margins[phrase] - margins[phrase].max()
        features += [(best - leaders)[values], margins[phrase, values], behind[values]]
        features.append(np.eye(len(best))[values])
    return np.column_stack(features).astype(np.float32)
