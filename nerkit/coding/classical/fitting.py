"""From coded documents to a classical coder."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from itertools import compress
from typing import Sequence

import numpy as np
from scipy import sparse

from nerkit.clock import Deadline
from nerkit.coding.classical import baselines
from nerkit.coding.classical.arrays import from_rows, row
from nerkit.coding.classical.clues import find_clues
from nerkit.coding.classical.coder import ClassicalCoder
from nerkit.coding.classical.descriptions import descriptions_of, weigh_descriptions
from nerkit.coding.classical.linear import Blend, blend_weights
from nerkit.coding.classical.scorers import Neighbours, Scorer
from nerkit.coding.classical.terms import Analyser, count_terms, inverse_frequencies, tf_idf
from nerkit.coding.coder import CLASSICAL, Coder
from nerkit.coding.documents import CodedDocument, CodeList, Suggestion
from nerkit.coding.splitting import fold_numbers
from nerkit.errors import InputError
from nerkit.settings import Settings

_FOLDS = 5
_HELD_OUT = {True: 1000, False: 100}  # documents enough for the blend, and for a threshold alone
_CLUES, _SUPPORTING_CLUES = 500, 100
_MOST_TERMS = 1_000_000


def fit_classical(
    documents: Sequence[CodedDocument],
    settings: Settings,
    code_list: CodeList | None = None,
    deadline: Deadline | None = None,
) -> Coder:
    """The classical model that the settings name, or else the linear one."""
    return fit_and_hold_out(documents, code_list, settings, deadline or Deadline(math.inf))[0]


def fit_and_hold_out(
    documents: Sequence[CodedDocument],
    code_list: CodeList | None,
    settings: Settings,
    deadline: Deadline,
) -> tuple[Coder, list[list[Suggestion]], list[CodedDocument]]:
    """The coder, and what coders like it suggested for some documents that they had not seen."""
    corpus = _Corpus.of(documents, code_list, settings)
    began = time.monotonic()
    coder = corpus.fit(np.ones(len(documents), bool), deadline)
    seconds = time.monotonic() - began
    numbers = np.array(fold_numbers(documents, _FOLDS, settings.seed))
    trials: list[tuple[ClassicalCoder, np.ndarray]] = []
    for held in (numbers == number for number in range(_FOLDS)):
        wanted = sum(len(rows) for _, rows in trials) < _HELD_OUT[corpus.blended]
        if wanted and held.any() and not held.all() and deadline.left > 1.2 * seconds:
            trials.append((corpus.fit(~held, deadline), np.flatnonzero(held)))
    if isinstance(coder.scorer, Blend):
        blends = [trial.scorer for trial, _ in trials if isinstance(trial.scorer, Blend)]
        unseen = [(corpus.features[rows], corpus.targets[rows]) for _, rows in trials]
        weights = blend_weights((blend, *own) for blend, own in zip(blends, unseen))
        for blend in (coder.scorer, *blends):
            blend.weights = weights
    held_out = [documents[at] for _, rows in trials for at in rows]
    rankings = (found for trial, rows in trials for found in trial.rankings(corpus.features[rows]))
    suggestions = [
        [Suggestion(corpus.codes[code], score, 0, len(document.text)) for code, score in ranking]
        for document, ranking in zip(held_out, rankings)
    ]
    return coder, suggestions, held_out


@dataclass
class _Corpus:
    """The documents as matrices, made once for all the fits."""

    name: str
    settings: Settings
    blended: bool
    analyser: Analyser
    terms: dict[str, int]
    idf: np.ndarray
    features: sparse.csr_matrix  # [documents, terms]
    codes: list[str]
    targets: sparse.csr_matrix  # [documents, codes]
    descriptions: sparse.csr_matrix  # [descriptions, terms]
    owners: np.ndarray

    @classmethod
    def of(
        cls, documents: Sequence[CodedDocument], code_list: CodeList | None, settings: Settings
    ) -> _Corpus:
        own, texts = settings.coding, [document.text for document in documents]
        name = own.model if own.model in CLASSICAL else "linear"
        blended = name == "linear" and own.strategy == "one-vs-rest"
        analyser = Analyser.fit(texts, own)
        known = {code for document in documents for code in document.codes}
        if blended:
            known.update(code for code in code_list or () if descriptions_of(code, code_list))
        codes = sorted(known)
        terms: dict[str, int] = {}
        descriptions, owners = weigh_descriptions(codes, code_list, analyser, terms)
        described = len(terms)
        counts = count_terms(map(analyser, texts), terms, grow=True)
        if not counts.nnz or not codes:
            raise InputError(f"the documents have no {'words' if codes else 'codes'} to learn from")
        kept = _worth_keeping(counts, terms, described)
        terms = {term: at for at, term in enumerate(compress(terms, kept))}
        counts = counts[:, kept]
        descriptions.resize(len(owners), len(terms))
        idf = inverse_frequencies(counts)
        numbers = {code: at for at, code in enumerate(codes)}
        targets = count_terms((sorted(document.codes) for document in documents), numbers)
        matrices = (tf_idf(counts, idf), codes, targets, descriptions, owners)
        return cls(name, settings, blended, analyser, terms, idf, *matrices)

    def fit(self, chosen: np.ndarray, deadline: Deadline) -> ClassicalCoder:
        features, targets = self.features[chosen], self.targets[chosen]
        clues = find_clues(features.sign(), targets, _CLUES)
        members = sparse.identity(len(self.codes), np.float32, "csr")
        problem = (self.name, features, targets, clues, self.settings.seed)
        scorer: Scorer
        if self.blended:
            by_term = self.descriptions.T.tocsr()
            scorer = Blend.fit(features, targets, clues, by_term, self.owners, deadline)
        elif self.name == "knn":
            scorer = Neighbours(features.T.tocsr(), targets)
        elif self.settings.coding.strategy == "powerset":
            scorer, members = baselines.powerset(*problem)
        else:
            scorer = baselines.one_vs_rest(*problem, deadline)
        arrays = (self.idf, members, self._support(clues))
        return ClassicalCoder(self.name, self.analyser, self.terms, self.codes, scorer, *arrays)

    def _support(self, clues: sparse.csr_matrix) -> sparse.csr_matrix:
        """A code's strongest clue weighs 1, far above weak ones, and a whole description 2."""
        rows = []
        for code in range(len(self.codes)):
            terms, strengths = (part[:_SUPPORTING_CLUES] for part in row(clues, code))
            rows.append((terms, (strengths / strengths[:1]) ** 6))
        shares = 2 / np.bincount(self.owners, minlength=1)[self.owners]
        places, shape = (self.owners, np.arange(len(shares))), (len(self.codes), len(shares))
        described = sparse.csr_matrix((shares, places), shape, np.float32) @ self.descriptions
        return from_rows(rows, len(self.terms)) + described


def _worth_keeping(counts: sparse.csr_matrix, terms: dict[str, int], first: int) -> np.ndarray:
    """A word of one document may name a rare code, but a pair of words must recur."""
    spread = np.bincount(counts.indices, minlength=len(terms))
    kept = (spread > 1) | np.fromiter((" " not in term for term in terms), bool, len(terms))
    if kept.sum() > _MOST_TERMS:
        kept &= spread > np.sort(spread[kept])[-_MOST_TERMS]
    kept[:first] = True  # these are of the descriptions
    return kept
