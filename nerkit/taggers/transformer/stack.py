"""An encoder's pretrained layers with the tuned ones on top, ready to run or to be saved."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any, Sequence

import numpy as np

from nerkit.encoder.checkpoint import Checkpoint, Tensors, read_checkpoint
from nerkit.encoder.framework import prepare_process, torch
from nerkit.encoder.kernels import FROZEN, GELUS
from nerkit.encoder.probe import choose_frozen, choose_gelu
from nerkit.encoder.sources import EncoderFiles
from nerkit.encoder.subwords import MOST_PER_WORD, Subwords, read_subwords
from nerkit.taggers.transformer.network import Lower, Upper
from nerkit.taggers.transformer.packs import SplitTexts
from nerkit.text.indexed import IndexedTexts
from nerkit.text.windows import Windows, reading_windows

WINDOW, _MARGIN = 254, 16
BYTE_SCALE = 32  # steps of a byte in one standard deviation
# Ordinary text, from which int8 layers learn the size of each channel.
_CALIBRATION = (
    "В среду, 12 марта 2014 года, глава компании «Северный путь» Анна Ветрова сообщила ТАСС, что "
    "завод в Казани (Татарстан) откроют позже: министерство ещё не одобрило проект.\nОтвета ждём "
    "уже полгода — добавила она. On Friday Mr. John Miller, 54, told the court that the bank had "
    "paid $3.5 million. El paciente ingresó ayer en el Hospital Central de Madrid con fiebre alta."
)


class Stack:
    """``pretrained`` holds the layers that are used as they are; the tuned ones follow the first
    ``shared`` of them. ``head`` may also hold the ``centre`` and ``spread`` of the word vectors.
    """

    def __init__(
        self,
        labels: Sequence[str],
        subwords: Subwords,
        pretrained: Checkpoint,
        shared: int,
        int8: bool,
    ) -> None:
        self.labels, self.subwords, self.int8 = tuple(labels), subwords, int8
        self.head: Tensors = {}
        self.upper: Upper | None = None
        self.width, self.device = pretrained.width, pretrained.embeddings["words"].device
        self._freeze = FROZEN[choose_frozen(self.width, self.device, int8).name]
        self.gelu = GELUS[choose_gelu(self.width, self.device).name]
        self.lower = Lower(pretrained, shared, self._freeze, self.gelu)
        self.longest_window = len(pretrained.embeddings["positions"]) - 2
        self._calibrate()

    def set_tuned(self, layers: list[Tensors], unpooled: int) -> None:
        stored = [as_stored(layer, self.device) for layer in layers]
        tuned = dataclasses.replace(self.lower.checkpoint, layers=stored)
        self.upper = Upper(tuned, self.head, unpooled, self._freeze, self.gelu)
        self._calibrate()

    @torch.no_grad()
    def _calibrate(self) -> None:
        split = SplitTexts(IndexedTexts.of([_CALIBRATION]), self.subwords)
        windows = self.windows(split)
        pack = split.pack(windows[0], windows[3])
        states = self.lower.states(pack)
        self.lower.vectors(states, pack)
        if self.upper:
            self.upper.vectors(states, pack)

    def windows(self, split: SplitTexts, size: int = WINDOW, margin: int = _MARGIN) -> Windows:
        """An encoder with fewer positions than ``size`` gets both numbers scaled down."""
        limit = min(size, self.longest_window)
        margin = min(margin * limit // size, (limit - MOST_PER_WORD) // 2)
        return reading_windows(split.texts.offsets, split.sizes, limit=limit, margin=margin)

    def contexts(self, vectors: torch.Tensor) -> np.ndarray:
        """Standardised word vectors as bytes."""
        scaled = self.standardised(vectors).mul_(BYTE_SCALE)
        return scaled.round_().clamp_(-127, 127).to(torch.int8).cpu().numpy()

    def standardised(self, vectors: torch.Tensor) -> torch.Tensor:
        """By the mean and spread of the first vectors that this encoder gave."""
        if "centre" not in self.head:
            self.head["centre"] = vectors.mean(dim=0)
            self.head["spread"] = vectors.std(dim=0, unbiased=False) + 0.01
        return (vectors - self.head["centre"]) / self.head["spread"]

    def save(self, folder: Path) -> None:
        pretrained = self.lower.checkpoint
        tuned = self.upper.checkpoint.layers if self.upper else []
        saved = {
            "types": self.labels,
            "subwords": self.subwords.as_dict(),
            "heads": pretrained.heads,
            "epsilon": pretrained.epsilon,
            "pretrained_layers": len(pretrained.layers),
            "shared_layers": self.lower.shared,
            "tuned_layers": len(tuned),
            "unpooled_layers": self.upper.unpooled if self.upper else 0,
            "int8": self.int8,
        }
        (folder / "transformer.json").write_text(json.dumps(saved))
        parts = dict(enumerate(pretrained.layers + tuned))
        arrays: dict[str, Any] = {
            f"{part}/{name}": (tensor if part == "head" else tensor.half()).cpu().numpy()
            for part, tensors in (
                ("embeddings", pretrained.embeddings),
                ("head", self.head),
                *parts.items(),
            )
            for name, tensor in tensors.items()
        }
        np.savez(folder / "transformer.npz", **arrays)

    @classmethod
    def load(cls, folder: Path) -> Stack:
        saved = json.loads((folder / "transformer.json").read_bytes())
        device = prepare_process()
        parts: dict[str, Tensors] = {}
        with np.load(folder / "transformer.npz") as arrays:
            for key, values in arrays.items():
                part, name = key.split("/")
                tensor = torch.from_numpy(values).to(device)
                parts.setdefault(part, {})[name] = tensor if name == "words" else tensor.float()
        count = saved["pretrained_layers"]
        layers = [parts[str(number)] for number in range(count + saved["tuned_layers"])]
        encoder = cls(
            saved["types"],
            Subwords.from_dict(saved["subwords"]),
            Checkpoint(parts["embeddings"], layers[:count], saved["heads"], saved["epsilon"]),
            saved["shared_layers"],
            saved["int8"],
        )
        encoder.head.update(parts["head"])
        if layers[count:]:
            encoder.set_tuned(layers[count:], saved["unpooled_layers"])
        return encoder


def read_pretrained(source: Path) -> tuple[Checkpoint, Subwords]:
    """The encoder in this folder or archive, on the device that will run it."""
    device, files = prepare_process(), EncoderFiles(source)
    checkpoint = read_checkpoint(files)
    subwords = read_subwords(files, checkpoint.embeddings["words"])
    checkpoint.embeddings = as_stored(checkpoint.embeddings, device)
    for layer in checkpoint.layers:
        layer.update(as_stored(layer, device))
    return checkpoint, subwords


def as_stored(tensors: Tensors, device: torch.device) -> Tensors:
    """Rounded to the half precision of a saved model, so that saving changes no prediction."""
    halves = {name: tensor.detach().to(device).half() for name, tensor in tensors.items()}
    return {name: half if name == "words" else half.float() for name, half in halves.items()}
