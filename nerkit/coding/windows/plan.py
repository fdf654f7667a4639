"""How many of an encoder's layers read the documents, and how many of them are then tuned."""

from __future__ import annotations

from nerkit.settings.taggers import TransformerSettings
from nerkit.taggers.transformer.plan import Plan, Speed, Workload

_READING_SHARE, _TUNING_SHARE = 0.5, 0.25  # of the time
_FEWEST_TUNED = 2
_TUNING_PASSES = 1.5  # over all the windows, that the time must allow for more layers than that


def choose_plan(settings: TransformerSettings, speed: Speed, work: Workload) -> Plan:
    """The deepest reading that the time allows; with a fixed number of steps, all the layers."""
    depths = [settings.layers] if settings.layers else range(work.layers, 0, -1)
    for depth in depths:
        plan = _of_depth(min(depth, work.layers), settings, speed, work)
        if settings.steps or reading_seconds(plan, speed, work) < _READING_SHARE * work.seconds:
            break
    return plan


def _of_depth(depth: int, settings: TransformerSettings, speed: Speed, work: Workload) -> Plan:
    affordable = _TUNING_SHARE * work.seconds / (_TUNING_PASSES * speed.tuned * work.subwords)
    tuned = depth if settings.steps else int(affordable)
    frozen = depth - max(min(tuned, 2 * depth // 3), _FEWEST_TUNED)
    if settings.frozen_layers is not None:
        frozen = settings.frozen_layers
    frozen = min(max(frozen, 0), depth - 1)
    return Plan(
        frozen, depth, unpooled=max(min(work.layers // 2, depth - _FEWEST_TUNED) - frozen, 0)
    )


def reading_seconds(plan: Plan, speed: Speed, work: Workload) -> float:
    """For the training documents and those still to be predicted."""
    layers = plan.frozen + plan.tuned_rows(work) / work.subwords
    return layers * speed.frozen * (work.subwords + work.predicted_subwords)
