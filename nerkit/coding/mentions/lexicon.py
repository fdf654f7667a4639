"""What the training mentions and the codes' descriptions say about a new phrase."""

from __future__ import annotations

import itertools
from typing import Iterator, Mapping, NamedTuple, Sequence

import numpy as np
from scipy import sparse

from nerkit.coding.mentions.icdo import code_parts
from nerkit.coding.mentions.phrases import PhraseSpace, phrase

_CELLS_AT_ONCE = 2_000_000
_UNSEEN_MARGIN = -1.5  # of a value that no training mention has
_SMALLEST_WEIGHT = 0.003
LIKENESSES = 7  # three to mentions, three to descriptions, and the count of exact matches


class Entry(NamedTuple):
    code: str
    phrase: str
    documents: int  # that have this mention; 0 for a description


class Evidence(NamedTuple):
    """For some phrases."""

    likeness: np.ndarray  # [phrases, codes, LIKENESSES]
    margins: list[np.ndarray]  # for each part of a code, [phrases, its values]
    lengths: np.ndarray  # [phrases]


class CodeTable:
    """The codes that have a mention or a description, and the values of their parts."""

    def __init__(self, codes: Sequence[str]) -> None:
        parts = code_parts(codes)
        self.codes = sorted(codes, key=parts.__getitem__)
        self.numbers = {code: number for number, code in enumerate(self.codes)}
        rows = [parts[code] for code in self.codes]
        columns = [np.unique(part, return_inverse=True) for part in zip(*rows)]
        self.values: list[list[str]] = [values.tolist() for values, _ in columns]
        self.parts = np.stack([numbers for _, numbers in columns], axis=1)  # [codes, parts]
        self.stem_edges = self.parts[:, 0].searchsorted(np.arange(len(self.values[0]) + 1))
        # An ending is one value of every modifier. Any ending may follow any stem.
        sizes = [len(values) for values in self.values[1:]]
        self.endings = np.array(list(itertools.product(*map(range, sizes))), np.int64)
        self.ending_names = ["".join(names) for names in itertools.product(*self.values[1:])]
        numbers = {name: number for number, name in enumerate(self.ending_names)}
        self.ending_of = np.array([numbers["".join(row[1:])] for row in rows])


class Lexicon:
    def __init__(
        self,
        entries: Sequence[Entry],
        table: CodeTable,
        space: PhraseSpace,
        weights: sparse.csr_matrix | None = None,
    ) -> None:
        """``weights`` are those of an earlier lexicon of the same entries, which saves a fit."""
        self.entries = sorted(entries, key=lambda entry: (table.numbers[entry.code], entry))
        self.table, self._space = table, space
        self._codes = np.array([table.numbers[entry.code] for entry in self.entries], np.int64)
        self._documents = np.array([entry.documents for entry in self.entries], np.float32)
        self._vectors, self._lengths = space.vectors([entry.phrase for entry in self.entries])
        self.counts = np.bincount(self._codes, self._documents, len(table.codes))
        if weights is None:
            weights = sparse.vstack(list(map(self._fit_part, range(len(table.values)))), "csr")
        self.weights = weights

    def with_entries(self, entries: Sequence[Entry]) -> Lexicon:
        return Lexicon(entries, self.table, self._space)

    def _fit_part(self, part: int) -> sparse.csr_matrix:
        """A linear classifier of mentions for one part of a code, [values, features + 1]."""
        from sklearn.svm import LinearSVC

        mentions = np.flatnonzero(self._documents)
        inputs = _with_bias(self._vectors[mentions], self._lengths[mentions]).astype(np.float64)
        values = self.table.parts[self._codes[mentions], part]
        weights = []
        for value in range(len(self.table.values[part])):
            row = np.zeros((1, inputs.shape[1]), np.float32)
            if 0 < (values == value).sum() < len(values):
                machine = LinearSVC(C=1, dual=True, fit_intercept=False, tol=0.03, random_state=0)
                row[:] = machine.fit(inputs, values == value).coef_
            else:
                row[0, -1] = -_UNSEEN_MARGIN if value in values else _UNSEEN_MARGIN
            weights.append(sparse.csr_matrix(row * (abs(row) > _SMALLEST_WEIGHT)))
        return sparse.vstack(weights, "csr")

    def evidence(self, phrases: Sequence[str]) -> Iterator[Evidence]:
        """For one run of the phrases after another."""
        step = max(_CELLS_AT_ONCE // max(len(self.entries), len(self.table.codes)), 1)
        columns = self._vectors.T.tocsr()
        for start in range(0, len(phrases), step):
            vectors, lengths = self._space.vectors(phrases[start : start + step])
            margins = (_with_bias(vectors, lengths) @ self.weights.T).toarray()
            yield Evidence(
                self._likeness((vectors @ columns).toarray(), lengths),
                np.split(margins, np.cumsum(list(map(len, self.table.values[:-1])), dtype=int), 1),
                np.log1p(lengths),
            )

    def _likeness(self, shared: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        likeness = np.zeros((len(shared), len(self.table.codes), LIKENESSES), np.float32)
        for first, chosen in ((0, self._documents > 0), (3, self._documents == 0)):
            if not chosen.any():
                continue
            codes, starts = np.unique(self._codes[chosen], return_index=True)
            of_entry = shared[:, chosen] / self._lengths[chosen]
            of_phrase = shared[:, chosen] / lengths[:, None]
            cosine = np.sqrt(of_entry * of_phrase)
            # The last favours the fullest entry that the phrase holds whole.
            for column, measure in enumerate((cosine, of_entry, cosine * of_entry**2), first):
                likeness[:, codes, column] = np.maximum.reduceat(measure, starts, axis=1)
            if first == 0:
                same = (cosine > 0.999) * self._documents[chosen]
                likeness[:, codes, -1] = np.log1p(np.add.reduceat(same, starts, axis=1))
        return likeness


def _with_bias(vectors: sparse.csr_matrix, lengths: np.ndarray) -> sparse.csr_matrix:
    unit = sparse.diags(lengths**-0.5) @ vectors
    return sparse.hstack([unit, np.ones((len(lengths), 1), np.float32)], "csr")


def description_entries(descriptions: Mapping[str, Sequence[str]]) -> list[Entry]:
    found = {Entry(code, phrase(text), 0) for code, texts in descriptions.items() for text in texts}
    return sorted(entry for entry in found if entry.phrase)
