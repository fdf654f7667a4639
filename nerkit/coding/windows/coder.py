"""Every word gets a score for every code, and a document's score is their soft maximum.

That acts as a mean for a subject that pervades a text, and as a maximum for one named once.
"""

from __future__ import annotations

from pathlib import Path
from typing import Iterator, Sequence

import numpy as np
from scipy.special import expit, logsumexp

from nerkit.coding.coder import MAX_SUGGESTIONS
from nerkit.coding.documents import Suggestion
from nerkit.coding.passages import sentences
from nerkit.encoder.cores import Cores
from nerkit.encoder.framework import torch
from nerkit.taggers.neural import text_parts
from nerkit.taggers.transformer.packs import SplitTexts
from nerkit.taggers.transformer.stack import Stack
from nerkit.text.indexed import IndexedTexts
from nerkit.text.windows import Windows


class WindowCoder:
    """The stack's labels are the codes, and its head holds the ``window`` size and overlap."""

    name = "transformer"

    def __init__(self, stack: Stack) -> None:
        self.stack = stack

    def windows(self, split: SplitTexts) -> Windows:
        size, overlap = self.stack.head["window"].tolist()
        return self.stack.windows(split, size, overlap // 2)

    def suggest(self, texts: Sequence[str]) -> list[list[Suggestion]]:
        return [found for part in text_parts(texts) for found in self._suggest(part)]

    def _suggest(self, texts: Sequence[str]) -> Iterator[list[Suggestion]]:
        indexed, codes = IndexedTexts.of(texts), self.stack.labels
        totals, peaks = np.full((2, len(texts), len(codes)), -np.inf, np.float32)
        places = np.zeros(totals.shape, np.int32)
        text_ids = indexed.text_ids
        for tokens, scores in self._word_scores(indexed):
            for text in np.unique(text_ids[tokens]):
                own = text_ids[tokens] == text
                part = scores[own]
                totals[text] = np.logaddexp(totals[text], logsumexp(part, axis=0))
                higher = part.max(axis=0) > peaks[text]
                peaks[text, higher] = part.max(axis=0)[higher]
                places[text, higher] = tokens[own][part.argmax(axis=0)[higher]]
        bias = self.stack.head["output.bias"].cpu().numpy()
        for words, total, place, first in zip(indexed.texts, totals, places, indexed.offsets):
            if not len(words):
                yield []
                continue
            chances = expit(total - np.log(len(words)) + bias)
            best = np.argsort(-chances, kind="stable")[:MAX_SUGGESTIONS]
            passages = sentences(words.text)
            ends = [end for _, end in passages]
            homes = np.searchsorted(ends, words.ends[place - first])
            yield [Suggestion(codes[at], float(chances[at]), *passages[homes[at]]) for at in best]

    def _word_scores(self, texts: IndexedTexts) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Runs of tokens with their [tokens, codes] scores."""
        stack = self.stack
        assert stack.upper
        split = SplitTexts(texts, stack.subwords)
        for pack, core in Cores().paced(split.packs(self.windows(split))):
            with torch.no_grad():
                vectors = stack.standardised(stack.upper.vectors(stack.lower.states(pack), pack))
                scores = vectors @ stack.head["output.weight"].T
            yield pack.tokens[core], scores.cpu().numpy()[core]

    def save(self, folder: Path) -> None:
        self.stack.save(folder)

    @classmethod
    def load(cls, folder: Path) -> WindowCoder:
        return cls(Stack.load(folder))
