"""Trained classifiers as plain arrays. Each gives every text a chance for every class."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol, Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from nerkit.coding.classical.arrays import from_rows, largest

NEIGHBOURS = 15


class Scorer(Protocol):
    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        """[texts, classes], from TF-IDF features."""


@dataclass
class Sigmoids:
    """Each code has its own log-odds."""

    weights: sparse.csr_matrix  # [terms, classes]
    bias: np.ndarray

    def _sums(self, features: sparse.csr_matrix) -> np.ndarray:
        return (features @ self.weights).toarray().astype(float) + self.bias

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        return expit(self._sums(features))


class Softmax(Sigmoids):
    """The classes exclude one another."""

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        return softmax(self._sums(features), axis=1)


@dataclass
class Neighbours:
    """The nearest training documents vote for their classes, each by its cosine."""

    documents: sparse.csr_matrix  # [terms, documents]
    targets: sparse.csr_matrix  # [documents, classes]

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        votes = []
        for cosines in (features @ self.documents).toarray():
            nearest = largest(cosines, NEIGHBOURS)
            votes.append((nearest, cosines[nearest] / (cosines[nearest].sum() or 1)))
        return (from_rows(votes, self.targets.shape[0]) @ self.targets).toarray()


@dataclass
class Trees:
    """Any number of decision trees, with their nodes numbered in one row."""

    roots: np.ndarray
    children: np.ndarray  # [nodes, 2]; negative at a leaf
    terms: np.ndarray  # that each node tests
    limits: np.ndarray  # above which the second child follows
    votes: sparse.csr_matrix  # [nodes, classes]: what a leaf adds to each chance

    @classmethod
    def joined(cls, parts: Sequence[Trees]) -> Trees:
        firsts = np.cumsum([0, *(len(part.terms) for part in parts)], dtype=np.int32)
        children = (np.where(p.children < 0, -1, p.children + at) for p, at in zip(parts, firsts))
        return cls(
            np.concatenate([part.roots + first for part, first in zip(parts, firsts)]),
            np.concatenate(list(children)),
            np.concatenate([part.terms for part in parts]),
            np.concatenate([part.limits for part in parts]),
            sparse.vstack([part.votes for part in parts], "csr"),
        )

    @classmethod
    def of(cls, fitted: Any, terms: np.ndarray, classes: np.ndarray, width: int) -> Trees:
        """From a tree, forest or bag of scikit-learn that was fitted to the columns ``terms``.

        Its last classes become ``classes``, of ``width`` in all.
        """
        trees = [own.tree_ for own in getattr(fitted, "estimators_", [fitted])]
        subsets = getattr(fitted, "estimators_features_", [slice(None)] * len(trees))
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])], dtype=np.int32)
        children, tested, votes = [], [], []
        for tree, root, subset in zip(trees, roots, subsets):
            pairs = np.column_stack([tree.children_left, tree.children_right]).astype(np.int32)
            children.append(np.where(pairs < 0, -1, pairs + root))
            tested.append(terms[subset][np.maximum(tree.feature, 0)])
            shares = tree.value[:, 0] / tree.value[:, 0].sum(axis=1, keepdims=True)
            shares = shares[:, -len(classes) :] * (pairs[:, :1] < 0) / len(trees)
            leaves, own = shares.nonzero()
            votes.append((shares[leaves, own], leaves + root, classes[own]))
        chances, *places = map(np.concatenate, zip(*votes))
        limits = np.concatenate([tree.threshold for tree in trees])
        return cls(
            roots,
            np.concatenate(children),
            np.concatenate(tested).astype(np.int32),
            limits,
            sparse.csr_matrix((chances, tuple(places)), (len(limits), width), np.float32),
        )

    def chances(self, features: sparse.csr_matrix) -> np.ndarray:
        used, columns = np.unique(self.terms, return_inverse=True)
        values, count = features[:, used].toarray(), len(self.roots)
        nodes = np.tile(self.roots, len(values))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.children[nodes[moving], 0] >= 0]):
            here = nodes[moving]
            above = values[moving // count, columns[here]] > self.limits[here]
            nodes[moving] = self.children[here, above.astype(np.intp)]
        reached = sparse.csr_matrix(
            (np.ones(len(nodes), np.float32), nodes, np.arange(len(values) + 1) * count),
            (len(values), len(self.terms)),
        )
        return (reached @ self.votes).toarray()
