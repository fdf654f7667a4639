"""Ways to compute a linear layer and GELU. Which is fastest depends on processor and PyTorch."""

from __future__ import annotations

import math
from typing import Any, Callable

from nerkit.encoder.framework import pack_int8, torch

Tensor = torch.Tensor
Linear = Callable[[Tensor, Tensor, Tensor], Tensor]  # (inputs, weight, bias), with gradients
Activation = Callable[[Tensor], Tensor]
Frozen = Callable[[Tensor, Tensor], Activation]  # (weight, bias) -> a layer that cannot learn


class _OneDnnLinear(torch.autograd.Function):
    """Old PyTorch reaches oneDNN, and bf16 at all, only through oneDNN's own tensors."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor, dtype: Any) -> Tensor:
        ctx.inputs, ctx.dtype, ctx.shape = _to_onednn(inputs, dtype), dtype, list(inputs.shape)
        ctx.save_for_backward(weight)
        if dtype != torch.float32:  # fp32 weights are read in place
            weight, bias = _to_onednn(weight, dtype), _to_onednn(bias, dtype)
        return _from_onednn(torch.ops.aten.mkldnn_linear(ctx.inputs, weight, bias))

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Any, ...]:
        (weight,), aten = ctx.saved_tensors, torch.ops.aten
        by_outputs, by_inputs = _to_onednn(gradients[0], ctx.dtype), None
        if ctx.needs_input_grad[0]:
            by_inputs = aten.mkldnn_linear_backward_input(ctx.shape, by_outputs, weight)
            by_inputs = _from_onednn(by_inputs)
        by_weight, by_bias = aten.mkldnn_linear_backward_weights(
            by_outputs, ctx.inputs, weight, True
        )
        del ctx.inputs
        return by_inputs, by_weight, by_bias, None


def _to_onednn(tensor: Any, dtype: Any) -> Tensor:
    return tensor.detach().contiguous().to_mkldnn(dtype)


def _from_onednn(tensor: Tensor) -> Tensor:
    return tensor.to_dense(torch.float32)


def _stock_bf16(inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return torch.nn.functional.linear(inputs.bfloat16(), weight.bfloat16()).float() + bias


def _frozen_onednn(dtype: Any) -> Frozen:
    def freeze(weight: Tensor, bias: Tensor) -> Activation:
        held = _to_onednn(weight, dtype), _to_onednn(bias, dtype)
        return lambda x: _from_onednn(torch.ops.aten.mkldnn_linear(_to_onednn(x, dtype), *held))

    return freeze


def _frozen_stock(dtype: Any) -> Frozen:
    def freeze(weight: Tensor, bias: Tensor) -> Activation:
        held = weight.to(dtype)
        return lambda x: torch.nn.functional.linear(x.to(dtype), held).float().add_(bias)

    return freeze


class _Int8Linear:
    """PyTorch gives a whole batch one scale, so a few huge channels or rows would blur the rest.

    Channels are therefore centred and evened out, and rows brought to one size, which together
    cut the error of a deep encoder fourfold. The first inputs show what the channels are like.
    """

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        self._weight, self._bias = weight, bias
        self._packed: Any = None

    def __call__(self, inputs: Tensor) -> Tensor:
        if self._packed is None:
            self._calibrate(inputs)
        even = torch.addcmul(self._shift, inputs, self._scale)
        sizes = torch.max(even.amax(1, keepdim=True), -even.amin(1, keepdim=True)) + 1e-6
        outputs = torch.ops.quantized.linear_dynamic(even.mul_(1 / sizes), self._packed, False)
        return torch.addcmul(self._bias, outputs, sizes, out=outputs)

    def _calibrate(self, inputs: Tensor) -> None:
        centre = inputs.mean(dim=0)
        spread = (inputs - centre).square().mean(dim=0).sqrt()
        self._scale = (spread + 0.3 * spread.mean() + 1e-6).rsqrt()
        self._shift = -centre * self._scale
        self._bias = self._bias + self._weight @ centre
        self._packed = pack_int8(self._weight / self._scale)
        del self._weight


class _SigmoidGelu(torch.autograd.Function):
    """GELU's tanh form, within 0.0005 of the exact one, whose old kernel is ten times slower."""

    LINEAR = 2 * math.sqrt(2 / math.pi)
    CUBIC = LINEAR * 0.044715

    @staticmethod
    def forward(ctx: Any, inputs: Tensor) -> Tensor:
        linear, cubic = _SigmoidGelu.LINEAR, _SigmoidGelu.CUBIC
        factor = torch.addcmul(inputs.new_full((1,), linear), inputs, inputs, value=cubic)
        if not ctx.needs_input_grad[0]:
            return factor.mul_(inputs).sigmoid_().mul_(inputs)
        gate = torch.mul(factor, inputs).sigmoid_()
        outputs = gate * inputs
        # The slope is gate + outputs * (1 - gate) * (3 * factor - 2 * linear).
        factor.sub_(2 * linear / 3).mul_(outputs)
        ctx.save_for_backward(gate.addcmul_(factor, 1 - gate, value=3))
        return outputs

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Tensor:
        return gradients[0] * ctx.saved_tensors[0]


# The first of each table is the stock way, against which the others are checked.
LINEARS: dict[str, Linear] = {
    "stock fp32": torch.nn.functional.linear,
    "oneDNN fp32": lambda *tensors: _OneDnnLinear.apply(*tensors, torch.float32),
    "oneDNN bf16": lambda *tensors: _OneDnnLinear.apply(*tensors, torch.bfloat16),
    "stock bf16": _stock_bf16,
}
FROZEN: dict[str, Frozen] = {
    "stock fp32": _frozen_stock(torch.float32),
    "oneDNN fp32": _frozen_onednn(torch.float32),
    "oneDNN bf16": _frozen_onednn(torch.bfloat16),
    "stock bf16": _frozen_stock(torch.bfloat16),
    "int8": _Int8Linear,
}
GELUS: dict[str, Activation] = {"stock": torch.nn.functional.gelu, "sigmoid": _SigmoidGelu.apply}
