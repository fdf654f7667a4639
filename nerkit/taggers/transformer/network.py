"""The two halves of the network: the pretrained layers as they are, and tuned copies on top."""

from __future__ import annotations

import dataclasses

import numpy as np

from nerkit.encoder.checkpoint import Checkpoint, Tensors
from nerkit.encoder.framework import torch
from nerkit.encoder.kernels import Activation, Frozen
from nerkit.encoder.layers import Layer, embed
from nerkit.taggers.transformer.packs import SHAPE_COUNT, Pack, ranges

Tensor = torch.Tensor


def _layers(checkpoint: Checkpoint, make_part: Frozen, gelu: Activation) -> list[Layer]:
    return [Layer(checkpoint, number, make_part, gelu) for number in range(len(checkpoint.layers))]


def _on(values: np.ndarray, like: Tensor) -> Tensor:
    return torch.from_numpy(values).to(like.device)


class Lower:
    """Runs every layer of its checkpoint. The tuned layers take over after the first ``shared``."""

    def __init__(
        self, checkpoint: Checkpoint, shared: int, freeze: Frozen, gelu: Activation
    ) -> None:
        self.checkpoint, self.shared = checkpoint, shared
        self._layers = _layers(checkpoint, freeze, gelu)

    @torch.no_grad()
    def states(self, pack: Pack) -> Tensor:
        """What the tuned layers take, [subwords, width]."""
        words = self.checkpoint.embeddings["words"]
        values = embed(self.checkpoint, _on(pack.ids, words), pack.lengths)
        for layer in self._layers[: self.shared]:
            values = layer(values, pack.lengths)
        return values

    @torch.no_grad()
    def vectors(self, states: Tensor, pack: Pack) -> Tensor:
        """The mean of each token's subwords after the last layer, [tokens, width]."""
        for layer in self._layers[self.shared :]:
            states = layer(states, pack.lengths)
        return _means(states, pack.firsts, pack.sizes)


def _means(states: Tensor, firsts: np.ndarray, sizes: np.ndarray) -> Tensor:
    rows, offsets = _on(ranges(firsts, sizes), states), _on(sizes.cumsum() - sizes, states)
    return torch.nn.functional.embedding_bag(rows, states, offsets, mode="mean")


def new_head(width: int, tags: int, device: torch.device) -> Tensors:
    head = {
        "shapes": torch.zeros(SHAPE_COUNT, width),
        "output.weight": torch.zeros(tags, width),
        "output.bias": torch.tensor([3.0] + [0.0] * (tags - 1)),
    }
    return {name: tensor.to(device) for name, tensor in head.items()}


@dataclasses.dataclass
class Upper:
    """The tuned layers. They are told each word's case, which some encoders never see."""

    checkpoint: Checkpoint
    head: Tensors
    make_part: Frozen
    gelu: Activation
    pooled: bool = False

    def __post_init__(self) -> None:
        self._layers = _layers(self.checkpoint, self.make_part, self.gelu)

    def scores(self, states: Tensor, pack: Pack) -> Tensor:
        """[tokens, tags]"""
        lengths, firsts, shapes = pack.lengths, pack.firsts, pack.shapes
        if self.pooled:
            ends = np.cumsum(lengths)
            kept = np.sort(np.concatenate([firsts, ends - lengths, ends - 1]))
            states = _means(states, kept, np.diff(kept, append=len(states)))
            lengths = [count + 2 for count in pack.token_counts]
            firsts, shapes = kept.searchsorted(firsts), shapes[kept]
        values = states + self.head["shapes"].index_select(0, _on(shapes, states))
        for layer in self._layers[:-1]:
            values = layer(values, lengths)
        values = self._layers[-1](values, lengths, _on(firsts, states))
        return torch.nn.functional.linear(
            values, self.head["output.weight"], self.head["output.bias"]
        )
