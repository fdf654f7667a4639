"""What a contest asks for and allows. The defaults are the ISP RAS task on Russian news."""

from dataclasses import dataclass
from typing import Literal, Tuple

from nerkit.settings.validation import bounded


@dataclass(frozen=True)
class Profile:
    types: Tuple[str, ...] = ("PERSON", "ORGANIZATION", "DATE")
    metric: Literal["macro", "micro"] = "macro"
    minutes: float = bounded(30.0, 0.01, 100_000)
    embeddings: str = "/embeddings"
