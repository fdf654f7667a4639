"""Words as an encoder's subwords, spelled the way that encoder was trained to see them."""

from __future__ import annotations

import json
import unicodedata
from dataclasses import dataclass
from typing import Any, Sequence

import regex

from nerkit.encoder.framework import tokenizers, torch
from nerkit.encoder.sources import EncoderFiles
from nerkit.errors import InputError

MOST_PER_WORD = 12
_SPECIALS = (("[CLS]", "[SEP]", "[UNK]"), ("<s>", "</s>", "<unk>"))
# Many vocabularies lack typographic marks, which would all become the unknown token.
_PLAINER = str.maketrans("—–−‑“”„«»‘’…№", '----"""""\'\'.N')
_FEWEST_ENTRIES = 20


@dataclass
class Subwords:
    tokenizer: Any
    lower: bool = False
    strip_accents: bool = False  # which also turns й into и, and ё into е

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        for names in _SPECIALS:
            self.first, self.last, self.unknown = map(self.tokenizer.token_to_id, names)
            if None not in (self.first, self.last, self.unknown):
                return
        raise ValueError("its vocabulary has neither BERT's nor RoBERTa's special tokens")

    def split(self, words: Sequence[str]) -> list[list[int]]:
        """One subword or more for each word."""
        return [self._split(word) for word in words]

    def _split(self, word: str) -> list[int]:
        if self.lower:
            word = word.lower()
        pieces = self._encode(_without_accents(word) if self.strip_accents else word)
        if self.unknown in pieces:
            pieces = self._encode(_without_accents(word).translate(_PLAINER))
        return pieces[:MOST_PER_WORD] or [self.unknown]

    def _encode(self, word: str) -> list[int]:
        # The space marks the start of a word for byte-level vocabularies; others drop it.
        return self.tokenizer.encode(" " + word[:80], add_special_tokens=False).ids

    def as_dict(self) -> dict[str, Any]:
        return {
            "tokenizer": self.tokenizer.to_str(),
            "lower": self.lower,
            "strip_accents": self.strip_accents,
        }

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Subwords:
        return cls(_parse(saved["tokenizer"]), saved["lower"], saved["strip_accents"])


def read_subwords(files: EncoderFiles, embeddings: torch.Tensor) -> Subwords:
    try:
        if files.first("vocab.txt"):
            return _word_pieces(files, embeddings)
        if files.first("tokenizer.json"):
            return Subwords(_parse(files.read("tokenizer.json").decode()))
        if not files.source.is_dir():
            raise ValueError("it has neither vocab.txt nor tokenizer.json")
        from transformers import AutoTokenizer

        return Subwords(AutoTokenizer.from_pretrained(str(files.source)).backend_tokenizer)
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{files.source}: no usable tokenizer ({reason:.160})") from None


def _parse(description: str) -> Any:
    try:
        return tokenizers.Tokenizer.from_str(description)
    except Exception as error:  # the library raises nothing narrower
        raise ValueError(str(error)) from None


def _word_pieces(files: EncoderFiles, embeddings: torch.Tensor) -> Subwords:
    entries = [line.rstrip("\r") for line in files.read("vocab.txt").decode().rstrip().split("\n")]
    if len(entries) > len(embeddings):
        raise ValueError(f"vocab.txt has {len(entries)} entries for {len(embeddings)} embeddings")
    numbers = {entry: number for number, entry in enumerate(entries)}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(numbers, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(True, True, False, False)

    config_file = files.first("tokenizer_config.json")
    config = json.loads(files.read(config_file)) if config_file else {}
    if "do_lower_case" in config:
        lower, strip = config["do_lower_case"], config.get("strip_accents")
        return Subwords(tokenizer, lower, lower if strip is None else strip)

    def rows(pattern: str) -> torch.Tensor:
        found = regex.compile(pattern).fullmatch
        return embeddings[[number for number, entry in enumerate(entries) if found(entry)][:2000]]

    ordinary = rows("[a-zа-ик-я]{3,}")
    lower = not _was_trained(rows(r"\p{Lu}\p{Ll}+"), ordinary)
    strip = lower and not _was_trained(rows(r"\p{Ll}*[йёáéñü]\p{Ll}*"), ordinary)
    return Subwords(tokenizer, lower, strip)


def _was_trained(rows: torch.Tensor, ordinary: torch.Tensor) -> bool:
    """Whether pretraining ever met these entries, for a vocabulary may list ones that it never did.

    Entries never met all get the same push away from the text, and end up pointing one way.
    """

    def alignment(vectors: torch.Tensor) -> float:
        return float(torch.nn.functional.normalize(vectors, dim=1).mean(dim=0).square().sum())

    if len(rows) < _FEWEST_ENTRIES:
        return False
    usual = alignment(ordinary) if len(ordinary) else 0.0
    return alignment(rows) < usual + 0.4 * (1 - usual)


def _without_accents(word: str) -> str:
    return regex.sub(r"\p{Mn}", "", unicodedata.normalize("NFD", word))
