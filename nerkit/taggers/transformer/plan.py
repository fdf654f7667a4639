"""How much of an encoder to read and to tune, given this machine's speed and the time left."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from nerkit.settings.taggers import TransformerSettings

# The layers that are tuned, as (first, last) in twelfths of the encoder: the dearest first.
_LADDER = ((2, 12), (4, 12), (6, 12), (6, 10), (6, 9), (5, 8), (4, 6), (2, 4))
_READ_DEPTHS = (8, 7, 6, 5, 4, 3)
_READING_SHARE = 0.6  # of the time, at most, for the vectors that the BiLSTM-CRF reads
_BILSTM_SECONDS_A_SUBWORD = 6e-4  # what training it takes from the encoder, on two slow cores
OVERLAP = 1.15  # what reading windows repeat


class Speed(NamedTuple):
    """Seconds that one layer takes for one subword."""

    frozen: float
    tuned: float


class Workload(NamedTuple):
    layers: int
    training_subwords: int
    predicted_subwords: float
    seconds: float


@dataclass(frozen=True)
class Plan:
    """Layers below ``frozen`` stay as they are, and those from there to ``depth`` are tuned.

    The BiLSTM-CRF, if there is one, is given the output of the first ``read`` pretrained layers.
    """

    frozen: int
    depth: int
    read: int = 0

    @property
    def tuned(self) -> int:
        return self.depth - self.frozen

    def prediction_seconds(self, speed: Speed, subwords: float) -> float:
        return (max(self.frozen, self.read) + self.tuned) * speed.frozen * subwords * OVERLAP

    def epochs(self, speed: Speed, work: Workload) -> float:
        """How many passes of tuning the time allows."""
        seconds = work.seconds - self.prediction_seconds(speed, work.predicted_subwords)
        once = max(self.frozen, self.read) * speed.frozen
        once += _BILSTM_SECONDS_A_SUBWORD if self.read else 0
        spare = seconds / work.training_subwords - once
        return spare / (self.tuned * speed.tuned)


def choose_plan(settings: TransformerSettings, speed: Speed, work: Workload, stacked: bool) -> Plan:
    """The dearest plan that leaves enough passes; a fixed number of steps ignores the clock."""

    def layers(twelfths: int) -> int:
        return max(1, round(twelfths * work.layers / 12))

    read = 0
    if stacked:
        seconds = speed.frozen * (work.training_subwords + OVERLAP * work.predicted_subwords)
        affordable = (
            t for t in _READ_DEPTHS if layers(t) * seconds <= _READING_SHARE * work.seconds
        )
        read = layers(_READ_DEPTHS[0] if settings.steps else next(affordable, _READ_DEPTHS[-1]))

    plans = []
    for first, last in _LADDER:
        depth = min(settings.layers or layers(last), work.layers)
        frozen = layers(first) if settings.frozen_layers is None else settings.frozen_layers
        if settings.layers is None:
            depth = min(max(depth, frozen + 1), work.layers)
        plans.append(Plan(min(frozen, depth - 1), depth, read))
    if settings.steps:
        return plans[0]
    for plan in plans:
        # Fewer layers for longer beat more layers for less than a pass or two.
        if plan.epochs(speed, work) >= (
            2.5 if plan.depth == work.layers else 1.2 if stacked else 0.6
        ):
            if not stacked or plan.depth >= read:
                return plan
    return Plan(read, read, read) if stacked else plans[-1]
