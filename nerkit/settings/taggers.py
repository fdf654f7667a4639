"""Each tagger's own settings."""

from dataclasses import dataclass
from typing import Optional

from nerkit.settings.validation import bounded


@dataclass(frozen=True)
class BilstmSettings:
    hidden: int = bounded(96, 4, 2048)
    dropout: float = bounded(0.3, 0, 0.9)
    learning_rate: float = bounded(0.004, 1e-6, 1)
    epochs: int = bounded(24, 1, 1000)
    mystem: bool = False


@dataclass(frozen=True)
class TransformerSettings:
    learning_rate: float = bounded(2e-4, 1e-7, 0.1)
    batch_subwords: int = bounded(768, 16, 65_536)
    int8: bool = True  # for layers that do not learn, where it is the fastest
    # None: as many as the time allows.
    layers: Optional[int] = bounded(None, 1, 100)
    frozen_layers: Optional[int] = bounded(None, 0, 100)
    steps: Optional[int] = bounded(None, 1, 10_000_000)
