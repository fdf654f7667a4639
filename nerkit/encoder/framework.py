"""PyTorch, and all that differs between its version 1.9 and current ones."""

from __future__ import annotations

import contextlib
import ctypes
import inspect
import warnings
from typing import IO, Any

from nerkit.encoder.sources import NOT_INSTALLED
from nerkit.errors import UnavailableError
from nerkit.machine import thread_count

__all__ = ["tokenizers", "torch"]

try:
    import tokenizers
    import torch
except ImportError:
    raise UnavailableError(NOT_INSTALLED) from None

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for mallopt's options


def prepare_process() -> torch.device:
    """Fit PyTorch to this machine, and choose where to compute."""
    torch.set_num_threads(thread_count())
    # Each step frees and takes back the same large buffers. Unless glibc keeps them, every one
    # of their pages faults again.
    with contextlib.suppress(OSError, AttributeError, TypeError):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 1 << 30)
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def load_pickled_weights(file: IO[bytes]) -> dict[str, torch.Tensor]:
    guarded = "weights_only" in inspect.signature(torch.load).parameters
    options: dict[str, Any] = {"weights_only": True} if guarded else {}
    return torch.load(file, map_location="cpu", **options)


def pack_int8(weight: torch.Tensor) -> Any:
    """Weights get seven bits: without VNNI, sums of full eight-bit products overflow."""
    scales = (weight.abs().amax(dim=1).clamp(min=1e-8) / 63).double()
    zeros = torch.zeros(len(weight), dtype=torch.long)
    with warnings.catch_warnings():
        warnings.simplefilter(
            "ignore"
        )  # deprecated lately; once it is gone, the probe passes it by
        quantised = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
        return torch.ops.quantized.linear_prepack(quantised, None)
