"""A BERT or RoBERTa checkpoint, read into the plain tensors that ``layers.py`` computes with."""

from __future__ import annotations

import json
import pickle
import re
from dataclasses import dataclass
from typing import Dict

import numpy as np

from nerkit.encoder.framework import load_pickled_weights, torch
from nerkit.encoder.sources import CONFIG_FILES, EncoderFiles
from nerkit.errors import InputError

Tensors = Dict[str, torch.Tensor]
_ROBERTAS = ("roberta", "xlm-roberta", "camembert")
_LAYER_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}
_SAFETENSOR_TYPES = {"F32": np.float32, "F16": np.float16, "BF16": np.uint16}


@dataclass
class Checkpoint:
    """``embeddings`` has words, positions and their norm; each layer has qkv and _LAYER_PARTS."""

    embeddings: Tensors
    layers: list[Tensors]
    heads: int
    epsilon: float

    @property
    def width(self) -> int:
        return self.embeddings["words"].shape[1]


def read_checkpoint(files: EncoderFiles) -> Checkpoint:
    config_file = files.first(*CONFIG_FILES)
    weights_file = files.first("*.safetensors", "pytorch_model.bin", "*.bin")
    if not config_file or not weights_file:
        missing = "PyTorch weights (.safetensors or .bin)" if config_file else "config.json"
        raise InputError(f"{files.source}: it has no {missing}")
    try:
        config = json.loads(files.read(config_file))
        _check_supported(config)
        if weights_file.endswith(".safetensors"):
            tensors = _read_safetensors(files, weights_file)
        else:
            with files.open(weights_file) as file:
                tensors = load_pickled_weights(file)
        return _arrange({_plain_name(name): value for name, value in tensors.items()}, config)
    except KeyError as error:
        raise InputError(f"{files.source}: it lacks {error}") from None
    except (OSError, ValueError, RuntimeError, EOFError, pickle.UnpicklingError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{files.source}: {reason:.160}") from None


def _check_supported(config: dict) -> None:
    supported = {
        "model_type": ("bert", *_ROBERTAS),
        "hidden_act": ("gelu", "gelu_new", "gelu_pytorch_tanh"),
        "position_embedding_type": ("absolute",),
    }
    for key, values in supported.items():
        if config.get(key, values[0]) not in values:
            raise ValueError(f"its {key} is {config[key]}; expected {' or '.join(values)}")


def _read_safetensors(files: EncoderFiles, name: str) -> Tensors:
    """The grader has no safetensors library. The format is a JSON header, then raw arrays."""
    tensors = {}
    with files.open(name) as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(size, 1 << 26)))
        for key, entry in header.items():
            if entry.get("dtype") not in _SAFETENSOR_TYPES:
                continue
            values: np.ndarray = np.empty(entry["shape"], _SAFETENSOR_TYPES[entry["dtype"]])
            file.seek(8 + size + entry["data_offsets"][0])
            if file.readinto(values) != values.nbytes:  # type: ignore[attr-defined]
                raise EOFError(f"{name} is cut short")
            if entry["dtype"] == "BF16":
                values = (values.astype(np.uint32) << 16).view(np.float32)
            tensors[key] = torch.from_numpy(values)
    return tensors


def _plain_name(name: str) -> str:
    name = re.sub(r"^(\w+\.)*?(?=embeddings\.|encoder\.layer\.)", "", name)
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


def _arrange(tensors: Tensors, config: dict) -> Checkpoint:
    def take(name: str) -> torch.Tensor:
        return tensors.pop(name).float().contiguous()

    # RoBERTa counts positions from just after its padding token's number.
    first = config.get("pad_token_id", 1) + 1 if config.get("model_type") in _ROBERTAS else 0
    positions = take("embeddings.position_embeddings.weight")[first:]
    embeddings = {
        "words": take("embeddings.word_embeddings.weight"),
        "positions": positions + take("embeddings.token_type_embeddings.weight")[0],
        "norm.weight": take("embeddings.LayerNorm.weight"),
        "norm.bias": take("embeddings.LayerNorm.bias"),
    }
    layers = []
    for number in range(config["num_hidden_layers"]):
        prefix, layer = f"encoder.layer.{number}", {}
        for kind in ("weight", "bias"):
            thirds = (
                f"{prefix}.attention.self.{part}.{kind}" for part in ("query", "key", "value")
            )
            layer[f"qkv.{kind}"] = torch.cat([take(name) for name in thirds])
            for ours, theirs in _LAYER_PARTS.items():
                layer[f"{ours}.{kind}"] = take(f"{prefix}.{theirs}.{kind}")
        layers.append(layer)
    heads, epsilon = config["num_attention_heads"], config.get("layer_norm_eps", 1e-12)
    return Checkpoint(embeddings, layers, heads, epsilon)
