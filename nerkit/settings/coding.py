"""The settings for assigning codes to whole documents."""

from dataclasses import dataclass
from typing import Literal

from nerkit.errors import InputError
from nerkit.settings.validation import bounded

CoderName = Literal[
    "best", "transformer", "mentions", "linear", "naive-bayes", "knn", "tree", "forest", "bagging"
]
Strategy = Literal["one-vs-rest", "powerset"]
StopWords = Literal["auto", "none", "english", "greek", "russian", "spanish"]
ThresholdRule = Literal["tuned", "absolute", "relative"]


@dataclass(frozen=True)
class CodingSettings:
    model: CoderName = "best"
    strategy: Strategy = "one-vs-rest"
    lowercase: bool = True
    strip_accents: bool = True
    stop_words: StopWords = "auto"
    min_documents: int = bounded(1, 1, 1_000_000)  # rarer codes are not learned
    max_share: float = bounded(1.0, 0.001, 1)  # codes of more of the documents are never given
    threshold_rule: ThresholdRule = "tuned"
    threshold: float = bounded(0.5, 0, 1)  # unless it is tuned
    window: int = bounded(200, 16, 510)  # in subwords
    overlap: int = bounded(50, 0, 509)

    def __post_init__(self) -> None:
        if self.overlap >= self.window:
            raise InputError(
                f"coding.overlap ({self.overlap}) must be less than coding.window ({self.window})"
            )
