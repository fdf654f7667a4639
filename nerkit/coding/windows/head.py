"""Training the sigmoid head by itself, on word vectors that were read once."""

from __future__ import annotations

import itertools
import math
from typing import Callable, Sequence

import numpy as np

from nerkit.clock import Deadline, progress
from nerkit.coding.windows.schedule import checked, shuffled_passes
from nerkit.encoder.checkpoint import Tensors
from nerkit.encoder.framework import torch

_EPOCHS, _FEWEST_STEPS, _DOCUMENTS_A_STEP = 12, 200, 4
_RATE, _DECAY = 1.5, 0.05  # the rate is divided by the width, since a step moves every weight
_CHECKS = 6


def pooled(scores: torch.Tensor, head: Tensors) -> torch.Tensor:
    """A document's logits from its [words, codes] scores."""
    return scores.logsumexp(dim=0) - math.log(len(scores)) + head["output.bias"]


def document_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")


def new_head(targets: torch.Tensor, width: int) -> Tensors:
    """A head that gives every code its share of the [documents, codes] targets."""
    shares = (targets.sum(dim=0) + 0.5) / (len(targets) + 1)
    return {
        "output.weight": targets.new_zeros(targets.shape[1], width),
        "output.bias": (shares / (1 - shares)).log(),
    }


def train_head(
    head: Tensors,
    vectors: Callable[[int], torch.Tensor],
    targets: torch.Tensor,
    documents: Sequence[int],
    *,
    check: Callable[[Tensors], None],
    random: np.random.Generator,
    deadline: Deadline,
) -> None:
    """``vectors`` gives a document's [words, width]; ``check`` sees the head now and then."""
    weight, bias = head["output.weight"].requires_grad_(), head["output.bias"].requires_grad_()
    optimizer = torch.optim.AdamW(
        [{"params": [weight], "weight_decay": _DECAY}, {"params": [bias], "weight_decay": 0}]
    )
    order = shuffled_passes(documents, random)
    steps = max(_EPOCHS * len(documents) // _DOCUMENTS_A_STEP, _FEWEST_STEPS)
    for done in checked(progress(steps, deadline), _CHECKS, lambda: check(head)):
        for document in itertools.islice(order, _DOCUMENTS_A_STEP):
            document_loss(pooled(vectors(document) @ weight.T, head), targets[document]).backward()
        for group in optimizer.param_groups:
            group["lr"] = _RATE / weight.shape[1] * (1 - done)
        optimizer.step()
        optimizer.zero_grad()
