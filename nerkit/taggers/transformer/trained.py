"""A trained encoder: tag probabilities from its tuned layers, word vectors from its own."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from nerkit.clock import Deadline
from nerkit.encoder.cores import Cores
from nerkit.encoder.framework import torch
from nerkit.taggers.neural import Reading
from nerkit.taggers.transformer.packs import SplitTexts
from nerkit.taggers.transformer.stack import Stack
from nerkit.text.bio import TagSet
from nerkit.text.indexed import IndexedTexts


class TrainedEncoder:
    def __init__(self, stack: Stack) -> None:
        self._stack, self.tag_set = stack, TagSet(stack.labels)

    @torch.no_grad()
    def read(self, texts: IndexedTexts, deadline: Deadline | None = None) -> Reading:
        """Read the texts in order. What the deadline leaves unread stays zero."""
        stack = self._stack
        split = SplitTexts(texts, stack.subwords)
        probabilities = np.zeros((len(texts), len(self.tag_set)), np.float32)
        contexts = np.zeros((len(texts), stack.width * ("centre" in stack.head)), np.int8)
        done = 0
        for pack, core in Cores().paced(split.packs(stack.windows(split))):
            if deadline and deadline.left <= 0:
                break
            states, tokens = stack.lower.states(pack), pack.tokens[core]
            if contexts.size:
                contexts[tokens] = stack.contexts(stack.lower.vectors(states, pack))[core]
            if stack.upper:
                shares = stack.upper.scores(states, pack).softmax(dim=1)
                probabilities[tokens] = shares.cpu().numpy()[core]
            done = tokens[-1] + 1
        return Reading(probabilities, contexts, len(texts) - int(done))

    def save(self, folder: Path) -> None:
        self._stack.save(folder)

    @classmethod
    def load(cls, folder: Path) -> TrainedEncoder:
        return cls(Stack.load(folder))
