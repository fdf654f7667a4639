"""An optimiser whose step costs a few passes over each gradient, where Adam's costs a dozen."""

from __future__ import annotations

from typing import Sequence

from nerkit.encoder.framework import torch

_MEMORY = 0.01  # the weight of the newest gradient in the running second moments
_TINY = 1e-30


class FactoredOptimizer:
    """Scales each gradient by its running size. For a matrix that size is a row's times a column's
    (Shazeer and Stern's Adafactor), so nothing as large as the weights is kept. No momentum.
    """

    def __init__(self, parameters: Sequence[torch.Tensor]) -> None:
        self._parameters = parameters
        self._moments = [[p.new_zeros(size) for size in p.shape] for p in parameters]
        self._steps = 0

    @torch.no_grad()
    def step(self, rates: Sequence[float]) -> None:
        """Apply and clear the gradients, with one learning rate for each parameter."""
        self._steps += 1
        newest = max(1 / self._steps, _MEMORY)
        for parameter, moments, rate in zip(self._parameters, self._moments, rates):
            gradient, parameter.grad = parameter.grad, None
            if gradient is None:
                continue
            squares = gradient * gradient
            if gradient.dim() == 2:
                rows = moments[0].lerp_(squares.mean(dim=1), newest) + _TINY
                gradient.mul_((rows / rows.mean()).rsqrt_()[:, None])
                squares = squares.mean(dim=0)
            scale = (moments[-1].lerp_(squares, newest) + _TINY).rsqrt_()
            parameter.addcmul_(gradient, scale, value=-rate)
