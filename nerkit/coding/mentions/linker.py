"""From a mention to the chances of its codes: first the stem, then the ending given that stem.

Parts are chosen apart, so a code can be found that no training mention had.
"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Collection, Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from nerkit.coding.documents import CodeList
from nerkit.coding.mentions.candidates import ending_features, stem_candidates
from nerkit.coding.mentions.judge import Judge
from nerkit.coding.mentions.lexicon import CodeTable, Entry, Evidence, Lexicon, description_entries
from nerkit.coding.mentions.phrases import PhraseSpace

Pairs = Collection["tuple[str, str]"]  # a document's distinct (code, phrase) mentions

_FOLDS = 5
_ENOUGH_LESSONS = 5000  # phrases for the judges; a large corpus has them in its first folds
# Some lessons hide their own code, lest the judge never learn to compose a new one.
_HIDDEN_SHARE, _FEWEST_HIDDEN = 0.08, 20
_NEGLIGIBLE = 0.002
_NONE_OF_THEM = 0.1  # the weight of all that is not among the candidates


class Linker:
    def __init__(
        self, lexicon: Lexicon, stems: Judge, endings: Judge, valid: Collection[str] | None
    ) -> None:
        self._lexicon, self._stems, self._endings = lexicon, stems, endings
        self._valid = None if valid is None else frozenset(valid)

    @property
    def entries(self) -> list[Entry]:
        return self._lexicon.entries

    @classmethod
    def fit(cls, documents: Sequence[Pairs], code_list: CodeList | None, seed: int) -> Linker:
        """The judges learn from phrases of documents that the lexicon has not seen."""
        described = description_entries(code_list or {})
        lexicon = _lexicon(described + _entries(documents))
        random = np.random.default_rng(seed)
        stem_lessons, ending_lessons = [], []
        for fold in range(min(_FOLDS, len(documents))):
            others = [pairs for at, pairs in enumerate(documents) if at % _FOLDS != fold]
            partial = lexicon.with_entries(described + _entries(others))
            asked = _entries(documents[fold::_FOLDS])
            asked = asked[:: len(asked) // _ENOUGH_LESSONS + 1]
            share = max(_HIDDEN_SHARE, min(_FEWEST_HIDDEN / len(asked), 0.5))
            for stems, endings in _lessons(partial, asked, random.random(len(asked)) < share):
                stem_lessons.append(stems)
                ending_lessons += endings
            if len(ending_lessons) >= _ENOUGH_LESSONS:
                break
        judges = (
            Judge.fit(*map(np.concatenate, zip(*lessons)), seed=seed)
            for lessons in (stem_lessons, ending_lessons)
        )
        return cls(lexicon, next(judges), next(judges), code_list)

    def knowing_only(self, documents: Sequence[Pairs]) -> Linker:
        """The same linker with the mentions of only some of its documents."""
        described = [entry for entry in self.entries if not entry.documents]
        lexicon = self._lexicon.with_entries(described + _entries(documents))
        return Linker(lexicon, self._stems, self._endings, self._valid)

    def link(self, phrases: Iterable[str]) -> dict[str, dict[str, float]]:
        """The chance of each likely code, by phrase."""
        distinct = sorted(set(phrases))
        links = (link for part in self._lexicon.evidence(distinct) for link in self._link(part))
        return dict(zip(distinct, links))

    def _link(self, evidence: Evidence) -> list[dict[str, float]]:
        table = self._lexicon.table
        phrases, stems, features = stem_candidates(self._lexicon, evidence)
        chances = self._stems.chances(features)
        chances /= np.bincount(phrases, chances)[phrases] + _NONE_OF_THEM
        links: list[dict[str, float]] = [{} for _ in evidence.lengths]
        for at in np.flatnonzero(chances > _NEGLIGIBLE):
            codes = [table.values[0][stems[at]] + ending for ending in table.ending_names]
            shares = self._endings.chances(
                ending_features(self._lexicon, evidence, phrases[at], stems[at])
            )
            shares *= [self._valid is None or code in self._valid for code in codes]
            shares *= chances[at] / (shares.sum() + 1e-9)
            likely = np.flatnonzero(shares > _NEGLIGIBLE)
            links[phrases[at]].update((codes[ending], float(shares[ending])) for ending in likely)
        return links

    def save(self, folder: Path) -> None:
        saved = {
            "entries": self.entries,
            "stems": self._stems.as_lists(),
            "endings": self._endings.as_lists(),
            "valid": self._valid and sorted(self._valid),
        }
        (folder / "linker.json").write_text(json.dumps(saved))
        sparse.save_npz(folder / "linker.npz", self._lexicon.weights)

    @classmethod
    def load(cls, folder: Path) -> Linker:
        saved = json.loads((folder / "linker.json").read_bytes())
        entries = [Entry(*entry) for entry in saved["entries"]]
        lexicon = _lexicon(entries, sparse.load_npz(folder / "linker.npz"))
        judges = Judge.from_lists(saved["stems"]), Judge.from_lists(saved["endings"])
        return cls(lexicon, *judges, saved["valid"])


def _entries(documents: Iterable[Pairs]) -> list[Entry]:
    counts = Counter(pair for pairs in documents for pair in pairs)
    return sorted(Entry(*pair, count) for pair, count in counts.items())


def _lexicon(entries: Sequence[Entry], weights: sparse.csr_matrix | None = None) -> Lexicon:
    table = CodeTable(sorted({entry.code for entry in entries}))
    return Lexicon(entries, table, PhraseSpace(sorted({e.phrase for e in entries})), weights)


def _lessons(
    lexicon: Lexicon, asked: Sequence[Entry], hide: np.ndarray
) -> Iterator[tuple[tuple, list[tuple]]]:
    """(features, right) of the stems of some phrases, and of the endings of each true stem."""
    table, start = lexicon.table, 0
    for evidence in lexicon.evidence([entry.phrase for entry in asked]):
        entries = asked[start : start + len(evidence.lengths)]
        codes = np.array([table.numbers[entry.code] for entry in entries])
        stems, found = table.parts[codes, 0], stem_candidates(lexicon, evidence)
        endings = []
        for phrase, (stem, ending) in enumerate(zip(stems, table.ending_of[codes])):
            hidden = ending if hide[start + phrase] else None
            features = ending_features(lexicon, evidence, phrase, stem, hidden)
            endings.append((features, np.arange(len(features)) == ending))
        yield (found.features, found.stems == stems[found.phrases]), endings
        start += len(entries)
