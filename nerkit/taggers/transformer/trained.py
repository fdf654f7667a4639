"""A trained encoder: tag probabilities from its tuned layers, word vectors from its own."""

from __future__ import annotations

import dataclasses
import json
from pathlib import Path
from typing import Any

import numpy as np

from nerkit.clock import Deadline
from nerkit.encoder.checkpoint import Checkpoint, Tensors
from nerkit.encoder.cores import Cores
from nerkit.encoder.framework import prepare_process, torch
from nerkit.encoder.kernels import FROZEN, GELUS
from nerkit.encoder.probe import choose_frozen, choose_gelu
from nerkit.encoder.subwords import Subwords
from nerkit.taggers.neural import Reading
from nerkit.taggers.transformer.network import Lower, Upper
from nerkit.taggers.transformer.packs import SplitTexts, groups
from nerkit.text.bio import TagSet
from nerkit.text.indexed import IndexedTexts
from nerkit.text.windows import reading_windows

_WINDOW, _MARGIN = 254, 16
PACK_SIZE = 768
# Ordinary text, from which int8 layers learn the size of each channel.
_CALIBRATION = (
    "В среду, 12 марта 2014 года, глава компании «Северный путь» Анна Ветрова сообщила ТАСС, что "
    "завод в Казани (Татарстан) откроют позже: министерство ещё не одобрило проект.\nОтвета ждём "
    "уже полгода — добавила она. On Friday Mr. John Miller, 54, told the court that the bank had "
    "paid $3.5 million. El paciente ingresó ayer en el Hospital Central de Madrid con fiebre alta."
)


class TrainedEncoder:
    """``pretrained`` holds the layers that are used as they are; ``tuned`` follow the first
    ``shared`` of them. ``head`` may also hold the ``centre`` and ``spread`` of the word vectors.
    """

    def __init__(
        self, tag_set: TagSet, subwords: Subwords, pretrained: Checkpoint, shared: int, int8: bool
    ) -> None:
        self.tag_set, self.subwords, self.int8 = tag_set, subwords, int8
        self.head: Tensors = {}
        self.upper: Upper | None = None
        self._width, self._device = pretrained.width, pretrained.embeddings["words"].device
        self._freeze = FROZEN[choose_frozen(self._width, self._device, int8).name]
        self.gelu = GELUS[choose_gelu(self._width, self._device).name]
        self.lower = Lower(pretrained, shared, self._freeze, self.gelu)
        self.longest_window = min(_WINDOW, len(pretrained.embeddings["positions"]) - 2)
        self._calibrate()

    def set_tuned(self, layers: list[Tensors], unpooled: int) -> None:
        tuned = dataclasses.replace(self.lower.checkpoint, layers=layers)
        self.upper = Upper(tuned, self.head, unpooled, self._freeze, self.gelu)
        self._calibrate()

    @torch.no_grad()
    def _calibrate(self) -> None:
        split = SplitTexts(IndexedTexts.of([_CALIBRATION]), self.subwords)
        windows = self._windows(split)
        pack = split.pack(windows[0], windows[3])
        states = self.lower.states(pack)
        self.lower.vectors(states, pack)
        if self.upper:
            self.upper.scores(states, pack)

    def _windows(self, split: SplitTexts) -> tuple[np.ndarray, ...]:
        limit = self.longest_window
        margin = min(_MARGIN, limit // 8)
        return reading_windows(split.texts.offsets, split.sizes, limit=limit, margin=margin)

    def contexts(self, vectors: torch.Tensor) -> np.ndarray:
        """Word vectors as bytes, standardised as the first ones that this encoder gave."""
        if "centre" not in self.head:
            self.head["centre"] = vectors.mean(dim=0)
            self.head["spread"] = vectors.std(dim=0, unbiased=False) + 0.01
        scaled = (vectors - self.head["centre"]).mul_(32 / self.head["spread"])
        return scaled.round_().clamp_(-127, 127).to(torch.int8).cpu().numpy()

    @torch.no_grad()
    def read(self, texts: IndexedTexts, deadline: Deadline | None = None) -> Reading:
        """Read the texts in order. What the deadline leaves unread stays zero."""
        split = SplitTexts(texts, self.subwords)
        starts, core_starts, core_stops, stops = self._windows(split)
        probabilities = np.zeros((len(texts), len(self.tag_set)), np.float32)
        contexts = np.zeros((len(texts), self._width * ("centre" in self.head)), np.int8)
        done = 0
        lengths = split.edges[stops] - split.edges[starts]
        for group in Cores().paced(groups(range(len(starts)), lengths, PACK_SIZE)):
            if deadline and deadline.left <= 0:
                break
            pack = split.pack(starts[group], stops[group])
            window = np.repeat(group, pack.token_counts)
            core = (core_starts[window] <= pack.tokens) & (pack.tokens < core_stops[window])
            states = self.lower.states(pack)
            if contexts.size:
                contexts[pack.tokens[core]] = self.contexts(self.lower.vectors(states, pack))[core]
            if self.upper:
                shares = self.upper.scores(states, pack).softmax(dim=1)
                probabilities[pack.tokens[core]] = shares.cpu().numpy()[core]
            done = core_stops[group[-1]]
        return Reading(probabilities, contexts, len(texts) - int(done))

    def save(self, folder: Path) -> None:
        pretrained = self.lower.checkpoint
        tuned = self.upper.checkpoint.layers if self.upper else []
        saved = {
            "types": self.tag_set.types,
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
    def load(cls, folder: Path) -> TrainedEncoder:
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
            TagSet(tuple(saved["types"])),
            Subwords.from_dict(saved["subwords"]),
            Checkpoint(parts["embeddings"], layers[:count], saved["heads"], saved["epsilon"]),
            saved["shared_layers"],
            saved["int8"],
        )
        encoder.head.update(parts["head"])
        if layers[count:]:
            encoder.set_tuned(layers[count:], saved["unpooled_layers"])
        return encoder


def as_stored(tensors: Tensors, device: torch.device) -> Tensors:
    """Rounded to the half precision of a saved model, so that saving changes no prediction."""
    halves = {name: tensor.detach().to(device).half() for name, tensor in tensors.items()}
    return {name: half if name == "words" else half.float() for name, half in halves.items()}
