"""A classical model from text to suggestions, and its files."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

import numpy as np
from scipy import sparse

from nerkit.coding.classical.arrays import largest, load_arrays, save_arrays
from nerkit.coding.classical.linear import Blend
from nerkit.coding.classical.scorers import Neighbours, Scorer, Sigmoids, Softmax, Trees
from nerkit.coding.classical.terms import Analyser, count_terms, tf_idf
from nerkit.coding.coder import MAX_SUGGESTIONS
from nerkit.coding.documents import Suggestion
from nerkit.coding.passages import sentences

_SCORERS = {
    "blend": Blend,
    "sigmoids": Sigmoids,
    "softmax": Softmax,
    "neighbours": Neighbours,
    "trees": Trees,
}
_BATCH = 64


@dataclass
class ClassicalCoder:
    name: str
    analyser: Analyser
    terms: dict[str, int]
    codes: list[str]
    scorer: Scorer
    idf: np.ndarray
    members: sparse.csr_matrix  # [the scorer's classes, codes]: a class is a code or a set of them
    support: sparse.csr_matrix  # [codes, terms]: how much a term makes a passage speak for a code

    def suggest(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        counts = count_terms(map(self.analyser, texts), self.terms)
        rankings = self.rankings(tf_idf(counts, self.idf))
        return [self._supported(text, ranking) for text, ranking in zip(texts, rankings)]

    def rankings(self, features: sparse.csr_matrix) -> Iterator[list[tuple[int, float]]]:
        """Each text's best codes, by number, with their scores."""
        for first in range(0, features.shape[0], _BATCH):
            for chances in self.scorer.chances(features[first : first + _BATCH]) @ self.members:
                best = largest(chances, MAX_SUGGESTIONS)
                best = best[chances[best] > 0]
                yield list(zip(best.tolist(), np.minimum(chances[best], 1).tolist()))

    def _supported(self, text: str, ranking: list[tuple[int, float]]) -> list[Suggestion]:
        """A code that no sentence speaks for rests on the text as a whole."""
        passages = [(0, len(text)), *sentences(text)]
        terms = ([], *(self.analyser(text[start:end]) for start, end in passages[1:]))
        codes = np.array([code for code, _ in ranking], int)
        weights = self.support[codes] @ count_terms(terms, self.terms).sign().T
        homes = weights.toarray().argmax(axis=1)
        return [
            Suggestion(self.codes[code], score, *passages[home])
            for (code, score), home in zip(ranking, homes.tolist())
        ]

    def save(self, folder: Path) -> None:
        described = {
            "name": self.name,
            "scorer": next(name for name, kind in _SCORERS.items() if type(self.scorer) is kind),
            "analyser": self.analyser.as_dict(),
            "codes": self.codes,
            "terms": list(self.terms),
        }
        (folder / "classical.json").write_text(json.dumps(described, ensure_ascii=False), "utf-8")
        shared = {"idf": self.idf, "members": self.members, "support": self.support}
        save_arrays(folder / "classical.npz", shared)
        save_arrays(folder / "classifier.npz", vars(self.scorer))

    @classmethod
    def load(cls, folder: Path) -> ClassicalCoder:
        described = json.loads((folder / "classical.json").read_bytes())
        return cls(
            described["name"],
            Analyser.from_dict(described["analyser"]),
            {term: number for number, term in enumerate(described["terms"])},
            described["codes"],
            _SCORERS[described["scorer"]](**load_arrays(folder / "classifier.npz")),
            **load_arrays(folder / "classical.npz"),
        )
