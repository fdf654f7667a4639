"""What an annotator makes of an entity that they noticed: its type, its edges, and any cuts."""

from __future__ import annotations

import numpy as np

from nerkit.annotators.corpus import Corpus, Ranges
from nerkit.annotators.links import Links
from nerkit.annotators.rates import Choice, joint

# An edge lies two or more tokens inside the entity, one inside, in place, one outside, or further.
_EDGE_ODDS = np.array([0.01, 0.03, 1, 0.03, 0.01], np.float32)
_TOKENS_NEEDED = np.array([3, 2, 1, 1, 1])
_WRONG_TYPE_ODDS = 0.02
_CUT_ODDS = 0.01
# "Some drop the word" and "the rest add it" fit alike. This favours the reading with fewer errors.
_ERROR_DISCOUNT = 0.5


class Placement:
    def __init__(self, corpus: Corpus, links: Links) -> None:
        truth, made = links.offered.at(links.occasion), links.made
        who = links.annotator[links.occasion]
        length = truth.stop - truth.first
        left, right = truth.first - made.first, made.stop - truth.stop
        pieces = corpus.marks.at(links.piece_mark)
        cuts = np.bincount(links.piece_link) - 1

        right_type = np.arange(len(corpus.tag_set.types))[:, None] == truth.kind
        edge_odds = _EDGE_ODDS[:, None] * (length >= _TOKENS_NEEDED[:, None])
        left_side, right_side = np.clip(left, -2, 2) + 2, np.clip(right, -2, 2) + 2
        # Edges move together, as when both quotes are taken in.
        together = joint(left_side, corpus.shape[made.first], corpus.shape[truth.stop])
        self._choices = [
            Choice(
                np.where(right_type, 1, _WRONG_TYPE_ODDS),
                [truth.kind, joint(who, truth.kind)],
                made.kind,
            ),
            Choice(edge_odds, _edge_groupings(corpus, who, truth, truth.first, -1), left_side),
            Choice(
                edge_odds,
                [*_edge_groupings(corpus, who, truth, truth.stop - 1, 1), together],
                right_side,
            ),
            Choice(
                np.stack([np.ones(len(who)), _CUT_ODDS * (length > 1)]),
                [truth.kind, who],
                np.minimum(cuts, 1),
            ),
        ]

        # What is too rare to learn: each further token off or cut halves the chance, and each
        # token skipped between pieces, or piece of another type, quarters it.
        holes = made.stop - made.first - np.bincount(links.piece_link, pieces.stop - pieces.first)
        strays = np.bincount(links.piece_link, pieces.kind != made.kind[links.piece_link])
        further = np.maximum(np.abs([left, right, cuts]) - 1, 0).sum(axis=0)
        self._fixed = np.log(0.5) * (further + 2 * (holes + strays))
        self._fixed += np.log(_ERROR_DISCOUNT) * ((left != 0) | (right != 0))

    def log_chances(self, link_chances: np.ndarray) -> np.ndarray:
        """For each link, that the entity once noticed is marked just so."""
        return self._fixed + sum(choice.log_chances(link_chances) for choice in self._choices)


def _edge_groupings(
    corpus: Corpus, who: np.ndarray, truth: Ranges, inner: np.ndarray, outward: int
) -> list[np.ndarray]:
    """Habits hang on the kind of token just inside an edge, and the kind just outside it."""
    outer = inner + outward
    single = truth.stop - truth.first == 1
    inside = joint(np.where(corpus.particle[inner], 0, corpus.shape[inner] + 1), single)
    outside = joint(corpus.shape[outer], corpus.gap[np.maximum(inner, outer)])
    return [
        joint(single),
        joint(truth.kind, inside),
        who,
        joint(who, truth.kind, inside),
        joint(who, outside),
    ]
