"""Each tagger's own settings."""

from dataclasses import dataclass
from typing import Optional

from nerkit.settings.validation import bounded


@dataclass(frozen=True)
class BilstmSettings:
    hidden: int = bounded(128, 4, 2048)
    dropout: float = bounded(0.3, 0, 0.9)
    learning_rate: float = bounded(0.004, 1e-6, 1)
    epochs: int = bounded(20, 1, 1000)
    mystem: bool = False


@dataclass(frozen=True)
class TransformerSettings:
    learning_rate: float = bounded(5e-5, 1e-7, 0.1)
    steps: Optional[int] = bounded(None, 1, 10_000_000)
