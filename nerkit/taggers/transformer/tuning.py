"""Fine-tuning the upper layers and the output, step by step."""

from __future__ import annotations

import dataclasses

import numpy as np

from nerkit.encoder.checkpoint import Checkpoint, Tensors
from nerkit.encoder.framework import torch
from nerkit.encoder.kernels import GELUS, LINEARS
from nerkit.encoder.layers import trainable
from nerkit.encoder.optimizer import FactoredOptimizer
from nerkit.encoder.probe import choose_gelu, choose_linear
from nerkit.taggers.neural import completed
from nerkit.taggers.transformer.network import Upper
from nerkit.taggers.transformer.packs import Pack
from nerkit.taggers.transformer.stack import Stack

_WARM_UP = 0.06


class Tuner:
    def __init__(
        self,
        checkpoint: Checkpoint,
        unpooled: int,
        head: Tensors,
        learning_rate: float,
        head_rate: float = 1e-3,
    ) -> None:
        """Tunes copies of ``head`` and of all the layers of ``checkpoint``."""
        device, width = checkpoint.layers[0]["qkv.bias"].device, checkpoint.width
        self.layers = [
            {name: t.clone() for name, t in layer.items()} for layer in checkpoint.layers
        ]
        self.head = {name: tensor.clone() for name, tensor in head.items()}
        self.upper = Upper(
            dataclasses.replace(checkpoint, layers=self.layers),
            self.head,
            unpooled,
            trainable(LINEARS[choose_linear(width, device).name]),
            GELUS[choose_gelu(width, device).name],
        )
        tensors = [tensor for part in (self.head, *self.layers) for tensor in part.values()]
        self._optimizer = FactoredOptimizer([tensor.requires_grad_() for tensor in tensors])
        self._learning_rate, self._head_rate = learning_rate, head_rate
        self._layer_tensors = len(tensors) - len(self.head)

    def step(self, states: torch.Tensor, pack: Pack, targets: np.ndarray, done: float) -> float:
        """Learn from [tokens, tags] targets, ``done`` of the way through the schedule."""
        log_shares = self.upper.scores(states, pack).log_softmax(dim=1)
        targets = completed(targets, log_shares.detach().exp().cpu().numpy())
        loss = -(log_shares * torch.from_numpy(targets).to(states.device)).sum()
        self.descend(loss, done)
        return loss.item() / len(targets)

    def descend(self, loss: torch.Tensor, done: float) -> None:
        loss.backward()
        # The layers wait for the new output to point somewhere before they follow it.
        rate = self._learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        self._optimizer.step(
            [self._head_rate * (1 - done)] * len(self.head) + [rate] * self._layer_tensors
        )

    def hand_over(self, stack: Stack) -> None:
        """Give a stack copies of the layers and the head as they are now."""
        stack.head.update((name, tensor.detach().clone()) for name, tensor in self.head.items())
        stack.set_tuned(self.layers, self.upper.unpooled)
