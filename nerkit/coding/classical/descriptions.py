"""How much of each code's description a text holds. This finds codes that training never saw."""

from __future__ import annotations

from typing import Sequence

import numpy as np
import regex
from scipy import sparse

from nerkit.coding.classical.terms import Analyser, count_terms, inverse_frequencies
from nerkit.coding.documents import CodeList

_WORD = regex.compile(r"\p{L}{3}")


def descriptions_of(code: str, code_list: CodeList | None) -> Sequence[str]:
    """A subject such as «Φορολογία» is its own description."""
    return (code_list or {}).get(code) or ([code] if _WORD.search(code) else [])


def weigh_descriptions(
    codes: Sequence[str], code_list: CodeList | None, analyser: Analyser, terms: dict[str, int]
) -> tuple[sparse.csr_matrix, np.ndarray]:
    """[descriptions, terms], with rows that sum to one, and each row's code. ``terms`` grows.

    Words that many descriptions share, such as "unspecified", count for little.
    """
    pairs = [
        (at, text) for at, code in enumerate(codes) for text in descriptions_of(code, code_list)
    ]
    weights = count_terms((analyser(text) for _, text in pairs), terms, grow=True)
    weights.data = inverse_frequencies(weights)[weights.indices]
    weights.data /= np.repeat(weights @ np.ones(len(terms), np.float32), np.diff(weights.indptr))
    return weights, np.array([code for code, _ in pairs], np.int32)


def coverage(
    present: sparse.csr_matrix, descriptions: sparse.csr_matrix, owners: np.ndarray, codes: int
) -> np.ndarray:
    """[texts, codes]: the share of its best description that each text has. Owners are in order."""
    best = np.zeros((present.shape[0], codes), np.float32)
    if len(owners):
        described, firsts = np.unique(owners, return_index=True)
        best[:, described] = np.maximum.reduceat((present @ descriptions).toarray(), firsts, axis=1)
    return best
