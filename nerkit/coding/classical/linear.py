"""The default classical model: linear views of a text, blended by a logistic regression."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Iterable

import numpy as np
from scipy import sparse
from scipy.special import expit

from nerkit.clock import Deadline
from nerkit.coding.classical import ridge
from nerkit.coding.classical.arrays import largest, unit_rows
from nerkit.coding.classical.descriptions import coverage

# Each view's usual weight, near which a small corpus stays, and the least that it may get.
_VIEWS = {
    "broad": (3.0, 0.5),
    "log of broad": (0.2, 0.0),
    "narrow": (3.0, 0.0),
    "log of narrow": (0.7, 0.0),
    "share of a description": (2.5, 0.0),
    "whole description": (-2.5, None),
    "whole description, by the code's rarity": (1.0, 0.0),  # rare codes have little else to go by
    "bias": (-2.5, None),
}
_USUAL = np.array([usual for usual, _ in _VIEWS.values()])
_CANDIDATES = 60  # of each document, to learn the blend from
_BATCH = 64


@dataclass
class Blend:
    emphasis: np.ndarray  # on each term, by how well it tells any code
    broad: sparse.csr_matrix  # [terms, codes]
    narrow: sparse.csr_matrix  # [terms, codes]
    biases: np.ndarray  # [2, codes]
    rarities: np.ndarray  # of the codes
    descriptions: sparse.csr_matrix  # [terms, descriptions]
    owners: np.ndarray  # each description's code
    weights: np.ndarray  # of the views

    @classmethod
    def fit(
        cls,
        features: sparse.csr_matrix,
        targets: sparse.csr_matrix,
        clues: sparse.csr_matrix,
        descriptions: sparse.csr_matrix,
        owners: np.ndarray,
        deadline: Deadline,
    ) -> Blend:
        emphasis = clues.max(axis=0).toarray().ravel()
        broad, shares = ridge.broad(unit_rows(features, emphasis), targets, deadline)
        narrow, bias = ridge.narrow(features.sign(), targets, clues)
        biases, rarities = np.stack([shares, bias]), -np.log(shares + 0.5 / targets.shape[0])
        return cls(emphasis, broad, narrow, biases, rarities, descriptions, owners, _USUAL)

    def views(self, features: sparse.csr_matrix) -> list[np.ndarray]:
        """Each is [texts, codes]."""
        present = features.sign()
        broad = (unit_rows(features, self.emphasis) @ self.broad).toarray() + self.biases[0]
        narrow = (present @ self.narrow).toarray() + self.biases[1]
        covered = coverage(present, self.descriptions, self.owners, len(self.rarities))
        whole = np.square(np.square(covered))
        learned = [broad, _log(broad), narrow, _log(narrow)]
        return [*learned, covered, whole, whole * self.rarities, np.ones_like(whole)]

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        return expit(_blended(self.views(features), self.weights).astype(float))


def _log(estimates: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(estimates, 0) + 0.01)


def _blended(views: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    return np.asarray(sum(view * weight for view, weight in zip(views, weights.tolist())))


def blend_weights(
    trials: Iterable[tuple[Blend, sparse.csr_matrix, sparse.csr_matrix]],
) -> np.ndarray:
    """From models with the features and targets of documents that they have not seen."""
    from scipy.optimize import minimize

    seen, answers = [np.zeros((0, len(_USUAL)))], [np.zeros(0)]
    for model, features, targets in trials:
        for first in range(0, features.shape[0], _BATCH):
            views = model.views(features[first : first + _BATCH])
            best = np.array([largest(own, _CANDIDATES) for own in _blended(views, _USUAL)])
            seen.append(np.stack([np.take_along_axis(v, best, 1).ravel() for v in views], axis=1))
            wanted = targets[first : first + _BATCH].toarray()
            answers.append(np.take_along_axis(wanted, best, 1).ravel())
    cases, right = np.concatenate(seen), np.concatenate(answers)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, drift = cases @ weights, weights - _USUAL
        value = np.logaddexp(0, odds).sum() - odds @ right + drift @ drift / 2
        return value, (expit(odds) - right) @ cases + drift

    bounds = [(least, None) for _, least in _VIEWS.values()]
    return minimize(loss, _USUAL, jac=True, bounds=bounds).x
