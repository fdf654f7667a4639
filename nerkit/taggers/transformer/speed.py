"""How fast this machine runs an encoder's layers, from the probe's race."""

from __future__ import annotations

import logging

from nerkit.encoder.checkpoint import Checkpoint
from nerkit.encoder.probe import Choice, choose_frozen, choose_linear
from nerkit.machine import thread_count
from nerkit.taggers.transformer.plan import Speed

logger = logging.getLogger(__name__)

# A layer's products are three times the probe's, and the rest of the layer adds to them.
_FROZEN_COST, _TUNED_COST = 3 * 1.3, 3 * 1.25


def measure_speed(checkpoint: Checkpoint, int8: bool) -> Speed:
    frozen, linear = _kernels(checkpoint, int8)
    return Speed(_FROZEN_COST * frozen.seconds, _TUNED_COST * linear.seconds)


def report_plan(checkpoint: Checkpoint, int8: bool, pretrained: int, tuned: int) -> None:
    frozen, linear = _kernels(checkpoint, int8)
    logger.info(
        "transformer: %d layers as pretrained (%s), %d tuned (%s), on %s",
        *(pretrained, frozen.name, tuned, linear.name),
        "the GPU" if checkpoint.embeddings["words"].is_cuda else f"{thread_count()} threads",
    )


def _kernels(checkpoint: Checkpoint, int8: bool) -> tuple[Choice, Choice]:
    width, device = checkpoint.width, checkpoint.embeddings["words"].device
    return choose_frozen(width, device, int8), choose_linear(width, device)
