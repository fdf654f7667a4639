"""A short race at start-up that picks the fastest correct kernels for this machine."""

from __future__ import annotations

import functools
import time
from typing import Any, Callable, Mapping, NamedTuple

from nerkit.encoder.framework import torch
from nerkit.encoder.kernels import FROZEN, GELUS, LINEARS

_ROWS = 256
_TRIALS = 4
_WORTH_CHANGING = 0.85  # a later, less exact kernel must take under this share of the time
# Emulated bf16 can be a thousand times slower, so each kernel first runs on a small layer.
_SMALL_WIDTH, _HOPELESS, _NOISE_SECONDS = 64, 4, 0.005
_TOLERANCE = 0.05

Trial = Callable[[], "list[torch.Tensor]"]


class Choice(NamedTuple):
    name: str
    seconds: float  # a row, for a layer from the encoder's width to four times that


def _race(make: Callable[[Any, int], Trial], candidates: Mapping[str, Any], width: int) -> Choice:
    """``make(kernel, width)`` gives a call to time. Trials take turns, to share any slowdown."""
    stock = next(iter(candidates.values()))
    reference = make(stock, _SMALL_WIDTH)
    expected = reference()
    patience = _HOPELESS * _seconds(reference) + _NOISE_SECONDS
    trials, times = {}, {}
    for name, kernel in candidates.items():
        try:
            small = make(kernel, _SMALL_WIDTH)
            right = all(map(_agree, small(), expected))
            if kernel is stock or (right and any(_seconds(small) < patience for _ in range(3))):
                trials[name] = make(kernel, width)
                times[name] = _seconds(trials[name])
        except (RuntimeError, AttributeError, TypeError):
            if kernel is stock:  # any other may be missing from this build or this processor
                raise
    for _ in range(_TRIALS - 1):
        for name in times:
            times[name] = min(times[name], _seconds(trials[name]))
    best = next(iter(times))
    for name, seconds in times.items():
        if seconds < _WORTH_CHANGING * times[best]:
            best = name
    return Choice(best, times[best] / _ROWS)


def _agree(actual: torch.Tensor, expected: torch.Tensor) -> bool:
    return bool((actual - expected).norm() <= _TOLERANCE * expected.norm())


def _seconds(trial: Trial) -> float:
    started = time.perf_counter()
    trial()[-1].flatten()[0].item()  # waits for a GPU
    return time.perf_counter() - started


def _random(device: torch.device, *shapes: tuple[int, ...]) -> list[torch.Tensor]:
    generator = torch.Generator().manual_seed(0)
    return [torch.rand(shape, generator=generator).sub_(0.5).to(device) for shape in shapes]


def _with_gradients(kernel: Any, upstream: torch.Tensor, *tensors: torch.Tensor) -> Trial:
    leaves = [tensor.detach().requires_grad_() for tensor in tensors]

    def trial() -> list[torch.Tensor]:
        with torch.enable_grad():
            outputs = kernel(*leaves)
            return [outputs.detach(), *torch.autograd.grad(outputs, leaves, upstream)]

    return trial


@functools.lru_cache(maxsize=None)
def choose_linear(width: int, device: torch.device) -> Choice:
    """Timed forward and backward."""

    def make(kernel: Any, size: int) -> Trial:
        shapes = (_ROWS, 4 * size), (_ROWS, size), (4 * size, size), (4 * size,)
        return _with_gradients(kernel, *_random(device, *shapes))

    return _race(make, _on(device, LINEARS), width)


@functools.lru_cache(maxsize=None)
def choose_frozen(width: int, device: torch.device, int8: bool) -> Choice:
    def make(freeze: Any, size: int) -> Trial:
        inputs, weight, bias = _random(device, (_ROWS, size), (4 * size, size), (4 * size,))
        layer = freeze(weight, bias)
        return lambda: [layer(inputs)]

    candidates = {name: k for name, k in _on(device, FROZEN).items() if int8 or name != "int8"}
    return _race(make, candidates, width)


@functools.lru_cache(maxsize=None)
def choose_gelu(width: int, device: torch.device) -> Choice:
    def make(kernel: Any, size: int) -> Trial:
        upstream, inputs = _random(device, (_ROWS, 4 * size), (_ROWS, 4 * size))
        return _with_gradients(kernel, upstream, 8 * inputs)

    return _race(make, _on(device, GELUS), width)


def _on(device: torch.device, kernels: Mapping[str, Any]) -> Mapping[str, Any]:
    """A GPU is so fast that the stock fp32 kernels only wait for Python."""
    return kernels if device.type == "cpu" else dict([next(iter(kernels.items()))])
