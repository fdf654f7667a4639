"""The two halves of the network: the pretrained layers as they are, and tuned copies on top."""

from __future__ import annotations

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


class Upper:
    """The tuned layers. They are told each word's case, which some encoders never see.

    After the first ``unpooled`` of them, a word's subwords become one row, their mean. By the
    middle of an encoder they have mixed, and the rest of the work shrinks with the rows.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        head: Tensors,
        unpooled: int,
        make_part: Frozen,
        gelu: Activation,
    ) -> None:
        self.checkpoint, self.head, self.unpooled = checkpoint, head, unpooled
        self._layers = _layers(checkpoint, make_part, gelu)

    def scores(self, states: Tensor, pack: Pack) -> Tensor:
        """[tokens, tags]"""
        weight, bias = self.head["output.weight"], self.head["output.bias"]
        return torch.nn.functional.linear(self.vectors(states, pack), weight, bias)

    def vectors(self, states: Tensor, pack: Pack) -> Tensor:
        """[tokens, width]"""
        for layer in self._layers[: self.unpooled]:
            states = layer(states, pack.lengths)
        ends = np.cumsum(pack.lengths)
        rows = np.sort(np.concatenate([pack.firsts, ends - pack.lengths, ends - 1]))
        values = _means(states, rows, np.diff(rows, append=len(states)))
        values = values + self.head["shapes"].index_select(0, _on(pack.shapes[rows], states))
        lengths = [count + 2 for count in pack.token_counts]
        for layer in self._layers[self.unpooled :]:
            values = layer(values, lengths)
        return values.index_select(0, _on(rows.searchsorted(pack.firsts), states))
