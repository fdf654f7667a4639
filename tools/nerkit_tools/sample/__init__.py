"""A small corpus of invented Russian news, for trying the kit with no download.

A language model wrote and labelled the texts, and the three annotators are simulated. Scores
on it show that things work; they say nothing about real news.
"""

import dataclasses
import random
import re
from importlib import resources
from pathlib import Path

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.formats import read_texts, write_corpus
from nerkit.text.spans import Span
from nerkit_tools.sample.annotators import ANNOTATORS

_TYPES = {"P": "PERSON", "O": "ORGANIZATION", "D": "DATE"}
_MARK = re.compile(r"\{([POD]) ([^{}]+)\}")


def sample_gold() -> list[Document]:
    """The texts with the labels that they were written with, as one annotator, ``gold``."""
    lines = (resources.files(__name__) / "news.txt").read_text("utf-8").splitlines()
    marked = (line for line in lines if not line.startswith("#"))
    return [_unmarked(f"sample-{number:02}", line) for number, line in enumerate(marked, 1)]


def sample_corpus(seed: int = 0) -> list[Document]:
    """The same texts, each read by one to three simulated annotators, most by all three."""
    chance = random.Random(seed)
    corpus = []
    for document in sample_gold():
        gold = sorted(document.annotations["gold"])
        readers = chance.sample(ANNOTATORS, chance.choice((1, 2, 3, 3, 3, 3)))
        labels = {who.name: who.read(document.text, gold, chance) for who in readers}
        corpus.append(dataclasses.replace(document, annotations=dict(sorted(labels.items()))))
    return corpus


def write_sample(documents: list[Document], path: PathLike) -> None:
    """Replace only an earlier sample: a pasted example must not cost the user their corpus."""
    if Path(path).is_file() and Path(path).stat().st_size:
        texts = {document.text for document in sample_gold()}
        try:
            ours = all(document.text in texts for document in read_texts([path]))
        except InputError:
            ours = False
        if not ours:
            raise InputError(f"{path} exists and is not the sample; choose another output")
    write_corpus(documents, path)


def _unmarked(name: str, line: str) -> Document:
    text, *parts = _MARK.split(line)
    spans = set()
    for letter, entity, after in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        spans.add(Span(len(text), len(text) + len(entity), _TYPES[letter]))
        text += entity + after
    return Document(name, text, {"gold": frozenset(spans)})
