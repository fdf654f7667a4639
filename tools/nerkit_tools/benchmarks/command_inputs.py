"""The files that the commands are timed on, made at any size from one annotated corpus."""

import itertools
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import nerkit
from nerkit.documents import Document
from nerkit.formats import write_corpus
from nerkit.formats.records import GOLD
from nerkit_tools.benchmarks.simulated_annotators import simulate
from nerkit_tools.names.mentions import NamedText, write_mentions

_SWAPPED_LETTERS = 17  # the commonest; their pairs make 136 different copies
_SHORT_CHARACTERS = 100
_CODES = 50
_BRIEF_TRAINING = {"tagger": "bilstm-crf", "bilstm": {"epochs": 1}}
_BRIEF_TEXTS = 40


def multiplied(corpus: Sequence[Document], count: int) -> Iterator[Document]:
    """The first texts of a corpus with one annotator, and then of copies of it.

    Each copy swaps two letters, so it has new words and is no duplicate, and keeps its offsets.
    """
    letters = Counter(filter(str.islower, "".join(document.text for document in corpus[:100])))
    common = [letter for letter, _ in letters.most_common(_SWAPPED_LETTERS)]
    swaps: list[dict[int, int]] = [{}]
    for a, b in itertools.combinations(common, 2):
        swaps.append(str.maketrans(a + b + (a + b).upper(), b + a + (b + a).upper()))
    for number in range(count):
        copy, at = divmod(number, len(corpus))
        (spans,) = corpus[at].annotations.values()
        text = corpus[at].text.translate(swaps[copy % len(swaps)])
        yield Document(f"text-{number}", text, {GOLD: spans})


class Inputs:
    """Makes a file when a command first names it."""

    def __init__(self, corpus: Sequence[Document], count: int, embeddings: Path | None) -> None:
        self._corpus, self._count, self._embeddings = corpus, count, embeddings
        self._makers: dict[str, Callable[[Path], object]] = {
            "gold.json": lambda path: write_corpus(self._texts(), path),
            "annotators.json": lambda path: write_corpus(simulate(list(self._texts())), path),
            "texts.jsonl": lambda path: write_corpus(self._unannotated(), path),
            "short.jsonl": lambda path: write_corpus(self._unannotated(_SHORT_CHARACTERS), path),
            "texts": self._write_folder,
            "people.jsonl": lambda path: write_mentions(map(_with_people, self._texts()), path),
            "codes.tsv": self._write_codes,
            "brief.json": lambda path: path.write_text(json.dumps(_BRIEF_TRAINING)),
            # These serve every size.
            "../dictionary": lambda path: self._train(path, corpus, tagger="dictionary"),
            "../bilstm": lambda path: self._train(path, corpus[:_BRIEF_TEXTS], **_BRIEF_TRAINING),
        }

    def provide(self, arguments: Sequence[str], folder: Path) -> None:
        for name in arguments:
            if name in self._makers and not (folder / name).exists():
                self._makers[name](folder / name)

    def _texts(self) -> Iterator[Document]:
        return multiplied(self._corpus, self._count)

    def _unannotated(self, characters: int | None = None) -> Iterator[Document]:
        corpus = [Document(d.id, d.text[:characters], {GOLD: frozenset()}) for d in self._corpus]
        return (Document(d.id, d.text) for d in multiplied(corpus, self._count))

    def _write_folder(self, folder: Path) -> None:
        folder.mkdir()
        for document in self._texts():
            (folder / f"{document.id}.txt").write_bytes(document.text.encode())

    def _write_codes(self, path: Path) -> None:
        """A text's first few entities stand for its subjects."""
        with path.open("w") as file:
            for document in self._texts():
                names = [document.text[a:b] for a, b, _ in sorted(document.annotations[GOLD])[:3]]
                for code in sorted({zlib.crc32(name.encode()) % _CODES for name in names}):
                    print(f"{document.id}\tc{code}", file=file)

    def _train(self, path: Path, corpus: Sequence[Document], **changes: object) -> None:
        embeddings = self._embeddings and str(self._embeddings)
        nerkit.train(corpus, nerkit.Settings().changed(embeddings=embeddings, **changes)).save(path)


def _with_people(document: Document) -> NamedText:
    """Names whose last words begin alike are taken for one person."""
    text, spans = document.text, sorted(document.annotations[GOLD])
    people = [(a, b, text[a:b].rpartition(" ")[2][:4]) for a, b, kind in spans if kind == "PERSON"]
    return NamedText(document.id, text, list(people))
