"""scikit-learn's classifiers, one for each code or one over the sets of codes."""

from __future__ import annotations

import logging
import warnings
from collections import Counter
from typing import Any

import numpy as np
from scipy import sparse

from nerkit.clock import Deadline
from nerkit.coding.classical.arrays import from_rows, largest, row
from nerkit.coding.classical.scorers import Scorer, Sigmoids, Softmax, Trees

logger = logging.getLogger(__name__)

MOST_SETS = 2000
_SHARED_TERMS = 1000
_TERMS_PER_CODE = 100


def classifier(name: str, seed: int) -> Any:
    from sklearn import ensemble, linear_model, naive_bayes, tree

    one_tree = tree.DecisionTreeClassifier(min_samples_leaf=2, random_state=seed)
    return {
        "linear": linear_model.LogisticRegression(C=30, max_iter=30),
        "naive-bayes": naive_bayes.MultinomialNB(alpha=0.01),
        "tree": one_tree,
        "forest": ensemble.RandomForestClassifier(20, random_state=seed),
        "bagging": ensemble.BaggingClassifier(one_tree, 10, random_state=seed),
    }[name]


def one_vs_rest(
    name: str,
    features: sparse.csr_matrix,
    targets: sparse.csr_matrix,
    clues: sparse.csr_matrix,
    seed: int,
    deadline: Deadline,
) -> Scorer:
    """Each code's classifier sees its own clues. The commonest codes are learned first."""
    by_term, by_code = features.tocsc(), targets.T.tocsr()
    (count, width), codes = features.shape, targets.shape[1]
    general = largest(np.diff(by_term.indptr), _TERMS_PER_CODE)
    parts: dict[int, Any] = {}
    late = 0
    for code in largest(np.diff(by_code.indptr), codes):
        right = np.zeros(count, bool)
        right[row(by_code, code)[0]] = True
        terms = row(clues, code)[0][:_TERMS_PER_CODE]
        late += deadline.left < 0
        if deadline.left < 0 or not len(terms):
            parts[code] = _constant(name, right.mean(), code, codes)
        elif name == "naive-bayes":
            # It weighs terms against one another, so needs some that speak for no code.
            terms = np.union1d(terms, general)
            weights, bias = _log_chances(_fitted(name, seed, by_term[:, terms], right))
            parts[code] = (terms, weights[1] - weights[0]), bias[1] - bias[0]
        else:
            fitted = _fitted(name, seed, by_term[:, terms], right)
            parts[code] = Trees.of(fitted, terms, np.array([code]), codes)
    if late:
        logger.warning("time ran out, so the %d rarest codes go by their frequency alone", late)
    ordered = [parts[code] for code in range(codes)]
    if name != "naive-bayes":
        return Trees.joined(ordered)
    rows, biases = zip(*ordered)
    return Sigmoids(from_rows(list(rows), width).T.tocsr(), np.array(biases))


def _constant(name: str, share: float, code: int, codes: int) -> Any:
    if name == "naive-bayes":
        return (np.zeros(0, np.int32), np.zeros(0)), np.log((share + 1e-6) / (1 - share + 1e-6))
    leaf, zero = np.full((1, 2), -1, np.int32), np.zeros(1, np.int32)
    return Trees(zero, leaf, zero, np.zeros(1), from_rows([(zero + code, zero + share)], codes))


def powerset(
    name: str,
    features: sparse.csr_matrix,
    targets: sparse.csr_matrix,
    clues: sparse.csr_matrix,
    seed: int,
) -> tuple[Scorer, sparse.csr_matrix]:
    """A classifier whose classes are the sets of codes seen, and those sets as [sets, codes]."""
    own = [tuple(sorted(row(targets, number)[0])) for number in range(targets.shape[0])]
    counts = Counter(own)
    if len(counts) > MOST_SETS:
        logger.warning("of %d sets of codes, the %d commonest are learned", len(counts), MOST_SETS)
    numbers = {codes: at for at, (codes, _) in enumerate(counts.most_common(MOST_SETS))}
    sets = from_rows([(np.array(s, np.int32), np.ones(len(s))) for s in numbers], targets.shape[1])
    kept = [at for at, codes in enumerate(own) if codes in numbers]
    width = features.shape[1]
    if len(numbers) == 1 or not clues.nnz:
        shares = np.log([counts[codes] for codes in numbers])
        return Softmax(sparse.csr_matrix((width, len(numbers)), dtype=np.float32), shares), sets
    strengths = clues.max(axis=0).toarray().ravel()
    terms = largest(strengths, min(_SHARED_TERMS, int(np.count_nonzero(strengths))))
    classes = np.array([numbers[own[at]] for at in kept])
    fitted = _fitted(name, seed, features[kept][:, terms], classes)
    if name not in ("linear", "naive-bayes"):
        return Trees.of(fitted, terms, np.arange(len(numbers)), len(numbers)), sets
    weights, bias = _log_chances(fitted)
    return Softmax(from_rows([(terms, each) for each in weights], width).T.tocsr(), bias), sets


def _fitted(name: str, seed: int, features: sparse.spmatrix, classes: np.ndarray) -> Any:
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning

    # Checking each small tree's input takes about as long as growing it.
    unchecked = config_context(assume_finite=True, skip_parameter_validation=True)
    with unchecked, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")  # as sets may well be
        return classifier(name, seed).fit(features, classes)


def _log_chances(fitted: Any) -> tuple[np.ndarray, np.ndarray]:
    """The weights [classes, terms] and biases whose softmax is the classifier's answer."""
    if hasattr(fitted, "feature_log_prob_"):
        return fitted.feature_log_prob_, fitted.class_log_prior_
    if len(fitted.coef_) == 1:  # of two classes, the first is left implicit
        return np.vstack([0 * fitted.coef_, fitted.coef_]), np.append(0, fitted.intercept_)
    return fitted.coef_, fitted.intercept_
