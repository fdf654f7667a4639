"""The encoder's forward pass over windows laid end to end, so that no work goes on padding."""

from __future__ import annotations

from typing import Callable, Sequence

from nerkit.encoder.checkpoint import Checkpoint, Tensors
from nerkit.encoder.framework import torch
from nerkit.encoder.kernels import Activation, Frozen, Linear

Tensor = torch.Tensor
_LINEAR_PARTS = ("qkv", "mix", "up", "down")


def embed(checkpoint: Checkpoint, ids: Tensor, lengths: Sequence[int]) -> Tensor:
    """[subwords, width] for the subwords of windows with these lengths."""
    tables = checkpoint.embeddings
    positions = torch.cat([tables["positions"][:length] for length in lengths])
    return _normalise(tables["words"][ids].float() + positions, tables, "norm", checkpoint.epsilon)


def _normalise(values: Tensor, tensors: Tensors, name: str, epsilon: float) -> Tensor:
    weight, bias = tensors[f"{name}.weight"], tensors[f"{name}.bias"]
    return torch.nn.functional.layer_norm(values, weight.shape, weight, bias, epsilon)


class Layer:
    """One transformer layer; ``parts`` are its four linear maps."""

    def __init__(
        self,
        checkpoint: Checkpoint,
        number: int,
        make_part: Callable[[Tensor, Tensor], Activation],
        gelu: Activation,
    ) -> None:
        self._tensors = tensors = checkpoint.layers[number]
        self._heads, self._epsilon, self._gelu = checkpoint.heads, checkpoint.epsilon, gelu
        self._qkv, self._mix, self._up, self._down = (
            make_part(tensors[f"{part}.weight"], tensors[f"{part}.bias"]) for part in _LINEAR_PARTS
        )

    def __call__(self, values: Tensor, lengths: Sequence[int]) -> Tensor:
        """[rows, width] to the same."""
        mixed = _attend(self._qkv(values), lengths, self._heads)
        values = _normalise(self._mix(mixed) + values, self._tensors, "mix_norm", self._epsilon)
        changes = self._down(self._gelu(self._up(values)))
        return _normalise(changes + values, self._tensors, "down_norm", self._epsilon)


def trainable(linear: Linear) -> Frozen:
    """Parts that read the checkpoint's tensors at each call, and pass gradients to them."""
    return lambda weight, bias: lambda inputs: linear(inputs, weight, bias)


def _attend(qkv: Tensor, lengths: Sequence[int], heads: int) -> Tensor:
    size = qkv.shape[1] // (3 * heads)
    barrier = None
    if qkv.is_cuda:  # one masked product costs a GPU less than a loop of small ones
        window = torch.repeat_interleave(torch.tensor(lengths)).to(qkv.device)
        barrier, lengths = (window[:, None] != window) * -1e9, [len(qkv)]
    outputs = []
    for rows in qkv.split(list(lengths)):
        query, key, value = rows.view(-1, 3, heads, size).permute(1, 2, 0, 3).unbind()
        scores = torch.bmm(query * size**-0.5, key.transpose(1, 2))
        shares = (scores if barrier is None else scores + barrier).softmax(dim=2)
        outputs.append(torch.bmm(shares, value).transpose(0, 1))
    return torch.cat(outputs).flatten(1)
