"""How annotators' labels are merged, and which written boundary rules apply."""

from dataclasses import dataclass
from typing import Literal

MergeMethod = Literal["habits", "dawid-skene", "majority", "union", "intersection"]


@dataclass(frozen=True)
class MergeSettings:
    method: MergeMethod = "habits"


@dataclass(frozen=True)
class Guidelines:
    """The contest's boundary rules. Each is off unless a settings file turns it on."""

    quotes: bool = False
    prepositions: bool = False
    descriptors: bool = False
