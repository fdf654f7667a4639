"""How much of an encoder to read and to tune, given this machine's speed and the time left."""

from __future__ import annotations

import math
from typing import NamedTuple

from nerkit.settings.taggers import TransformerSettings

# The layers to tune, as (first, last) in twelfths of the encoder, and the passes that the time
# must allow. Fewer layers for longer do better than more layers for a fraction of a pass.
_ALONE = ((2, 12, 3), (4, 12, 3), (6, 12, 1.8), (6, 10, 1.2), (6, 9, 0.6), (4, 6, 0.4), (2, 4, 0))
_BESIDE_BILSTM = _ALONE[:5]  # with less time, the BiLSTM-CRF makes better use of it
_FEWEST_SUBWORDS = 60_000  # however small the corpus, tuning needs a few hundred steps
_USUAL_EPOCHS, _MOST_EPOCHS, _USEFUL_SUBWORDS = 4, 10, 300_000
_WANTED_STEPS, _SMALLEST_BATCH = 400, 256
_READ_DEPTHS = (8, 7, 6, 5, 4, 3)
_READING_SHARE = 0.6  # of the time, at most, for the vectors that the BiLSTM-CRF reads
_BILSTM_COST = 3  # what its training takes, counted in tuned layers over one pass of the words
_MARGIN, _LARGEST_MARGIN = 1.4, 0.12  # of the time that prediction needs, and of all the time
_OVERLAP = 1.15  # what reading windows repeat


class Speed(NamedTuple):
    """Seconds that one layer takes for one row."""

    frozen: float
    tuned: float


class Workload(NamedTuple):
    layers: int
    subwords: int  # of the training texts
    words: int
    predicted_subwords: float
    seconds: float


class Plan(NamedTuple):
    """Layers below ``frozen`` stay as they are, and those from there to ``depth`` are tuned.

    The first ``unpooled`` tuned layers work on subwords, and the others on words. The BiLSTM-CRF,
    if there is one, is given the output of the first ``read`` pretrained layers.
    """

    frozen: int
    depth: int
    read: int = 0
    unpooled: int = 0

    @property
    def tuned(self) -> int:
        return self.depth - self.frozen

    @property
    def pretrained(self) -> int:
        return max(self.frozen, self.read)

    def prediction_seconds(self, speed: Speed, work: Workload) -> float:
        """The time to keep for prediction, with a margin in case the machine gets busy."""
        layers = self.pretrained + self.tuned_rows(work) / work.subwords
        expected = layers * speed.frozen * work.predicted_subwords * _OVERLAP
        return expected + min(_MARGIN * expected, _LARGEST_MARGIN * work.seconds)

    def epochs(self, speed: Speed, work: Workload) -> float:
        """How many passes of tuning the time allows."""
        spare = work.seconds - self.prediction_seconds(speed, work)
        spare -= self.pretrained * speed.frozen * work.subwords
        spare -= _BILSTM_COST * speed.tuned * work.words if self.read else 0
        return max(spare, 0) / (speed.tuned * self.tuned_rows(work))

    def tuned_rows(self, work: Workload) -> int:
        return self.unpooled * work.subwords + (self.tuned - self.unpooled) * work.words


def choose_plan(settings: TransformerSettings, speed: Speed, work: Workload, stacked: bool) -> Plan:
    """The dearest plan that the time allows; with a fixed number of steps, the dearest of all."""

    def layers(twelfths: int) -> int:
        return max(1, round(twelfths * work.layers / 12))

    layer_seconds = speed.frozen * (work.subwords + _OVERLAP * work.predicted_subwords)
    readable = work.layers if settings.steps else _READING_SHARE * work.seconds / layer_seconds
    depths = [layers(twelfths) for twelfths in _READ_DEPTHS]
    read = next((depth for depth in depths if depth <= readable), depths[-1]) if stacked else 0

    for first, last, passes in _BESIDE_BILSTM if stacked else _ALONE:
        frozen = layers(first) if settings.frozen_layers is None else settings.frozen_layers
        depth = min(settings.layers or max(layers(last), frozen + 1), work.layers)
        frozen = min(frozen, depth - 1)
        pooled_from = min(work.layers // 2, depth - layers(3))
        plan = Plan(frozen, depth, read, max(pooled_from - frozen, 0))
        needed = passes and max(passes, _FEWEST_SUBWORDS / work.subwords)
        if settings.steps or plan.epochs(speed, work) >= needed:
            return plan
    return Plan(read, read, read)


def choose_steps(settings: TransformerSettings, subwords: int, epochs: float) -> tuple[int, int]:
    """The most steps worth taking, and the subwords in each, if time allows for these epochs."""
    if settings.steps:
        return settings.steps, settings.batch_subwords
    useful = min(max(_USUAL_EPOCHS, _USEFUL_SUBWORDS / subwords), _MOST_EPOCHS)
    # A short run gains more from many small steps than from efficient ones.
    batch = max(round(min(epochs, useful) * subwords / _WANTED_STEPS), _SMALLEST_BATCH)
    batch = min(batch, settings.batch_subwords)
    return math.ceil(useful * subwords / batch), batch
