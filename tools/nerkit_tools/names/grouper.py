"""A distance with its threshold: the default, or one fitted to a corpus and stored."""

import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from nerkit.anonymize.distances import DISTANCES, THRESHOLDS
from nerkit.anonymize.grouping import Tree, name_tree
from nerkit.clock import Deadline
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.stored import StoredFolder
from nerkit_tools.names.mentions import NamedText

GROUPER_FOLDER = StoredFolder("name grouper", "grouper.json", 1)
_HELD_OUT = 5  # every fifth document sets the network's threshold
_PAIRED_NAMES = 60  # of one document; more would only repeat them


@dataclasses.dataclass(frozen=True)
class Grouper:
    distance: str = "names"
    threshold: float = THRESHOLDS["names"]
    network: Any = None  # for the siamese distance

    def tree(self, text: NamedText) -> Tree:
        spans = [mention[:2] for mention in text.mentions]
        return name_tree(text.text, spans, self.network or DISTANCES[self.distance])

    def group(self, text: NamedText) -> NamedText:
        """The same mentions, with people named P1, P2 and so on."""
        people = self.tree(text).people(self.threshold)
        mentions = [(a, b, f"P{people[text.text[a:b]] + 1}") for a, b, _ in text.mentions]
        return dataclasses.replace(text, mentions=list(mentions))

    def fitted(self, texts: Sequence[NamedText]) -> "Grouper":
        """With the threshold that gives the best mean ARI; of equal ones, the middle."""
        from nerkit_tools.names.scoring import People, aligned, pair_scores

        gold = [text.people() for text in texts]
        aligned(gold, gold)  # refuses a corpus with nothing to fit on
        tried = np.round([*np.arange(0.025, 0.98, 0.025), 0.99], 3)

        def by_threshold(people: People, tree: Tree) -> np.ndarray:
            joined = np.sort(tree.joins[:, 2]).searchsorted(tried, "right")
            _, distinct, which = np.unique(joined, return_index=True, return_inverse=True)
            cuts = [tree.people(at) for at in tried[distinct]]
            return np.array([pair_scores(*p)[1] for p in aligned([people] * len(cuts), cuts)])[
                which
            ]

        pairs = zip(gold, texts, strict=True)
        scores = np.mean([by_threshold(p, self.tree(t)) for p, t in pairs if len(p) > 1], axis=0)
        best = tried[scores == scores.max()]
        return dataclasses.replace(self, threshold=float(best[len(best) // 2]))

    def save(self, folder: PathLike) -> None:
        fields = {"distance": self.distance, "threshold": self.threshold}
        with GROUPER_FOLDER.writing(folder, fields) as draft:
            if self.network:
                self.network.save(draft)

    @classmethod
    def load(cls, folder: PathLike) -> "Grouper":
        with GROUPER_FOLDER.reading(folder) as (path, saved):
            network = None
            if saved["distance"] not in DISTANCES:
                from nerkit.anonymize.siamese import Siamese

                network = Siamese.load(path)
            return cls(saved["distance"], float(saved["threshold"]), network)


def train_siamese(texts: Sequence[NamedText], *, minutes: float = 3, seed: int = 0) -> Grouper:
    """Train on four documents in five, and fit the threshold on the rest."""
    from nerkit.anonymize.siamese import Siamese

    deadline = Deadline.after(60 * minutes * 0.8)
    texts = [text for text in texts if len(text.people()) > 1]
    pairs: dict[bool, list[tuple[str, str]]] = {True: [], False: []}
    for number, text in enumerate(texts):
        if number % _HELD_OUT:
            known = [item for item in text.people().items() if item[1]][:_PAIRED_NAMES]
            for (a, one), (b, other) in itertools.combinations(known, 2):
                pairs[one == other].append((a, b))
    if not all(pairs.values()):
        raise InputError("training needs several documents, with people who have several names")
    network = Siamese(seed)
    network.fit(pairs[True], pairs[False], deadline)
    return Grouper("siamese", network=network).fitted(texts[::_HELD_OUT])
