"""Reading word2vec files. NumPy parses text in blocks, where gensim takes a number at a time."""

from __future__ import annotations

import codecs
import functools
import gzip
import itertools
import logging
import re
import statistics
import zlib
from pathlib import Path
from typing import Iterator, List, Tuple

import numpy as np

from nerkit.errors import InputError

logger = logging.getLogger(__name__)

Lines = List[Tuple[int, bytes]]  # each with its number in the file
_LINES_AT_ONCE = 2000
_LONGEST_LINE = 100_000  # bytes: about 8,000 numbers
_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,12})")
_PART_OF_SPEECH = re.compile(r"_[A-Z]+$")


def read_word2vec(path: Path, most_words: int) -> tuple[list[str], np.ndarray]:
    """The first words of a text or ``.bin`` file, each once, and their vectors as float32."""
    read = _read_binary if path.name.lower().endswith((".bin", ".bin.gz")) else _read_text
    try:
        words, table = read(path, most_words)
        if not table.size or not np.isfinite(table).all():
            raise ValueError("no vectors, or numbers that are not finite")
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: not a word2vec file ({error!s:.120})") from None
    # word2vec cuts long words inside a letter, so a few broken ones are usual.
    if sum("\ufffd" in word for word in words) > len(words) / 4:
        raise InputError(f"{path}: its words are not in UTF-8; save it in that encoding")
    if all(map(_PART_OF_SPEECH.search, words[1:100])):  # as in «год_NOUN»
        words = [_PART_OF_SPEECH.sub("", word) for word in words]
    rows = sorted(dict(zip(reversed(words), reversed(range(len(words))))).values())
    return (words, table) if len(rows) == len(words) else ([words[at] for at in rows], table[rows])


def _read_binary(path: Path, most_words: int) -> tuple[list[str], np.ndarray]:
    from gensim.models import KeyedVectors

    loaded = KeyedVectors.load_word2vec_format(
        str(path), binary=True, limit=most_words, unicode_errors="replace"
    )
    count = len(loaded.key_to_index)  # gensim leaves a blank row for each repeated word
    return loaded.index_to_key[:count], loaded.vectors[:count]


def _read_text(path: Path, most_words: int) -> tuple[list[str], np.ndarray]:
    lines = _lines(path)
    opening = list(itertools.islice(lines, 100))
    header = _HEADER.fullmatch(opening[0][1]) if opening else None
    sizes = [len(line.split()) - 1 for _, line in opening[bool(header) :]]
    size = int(header[2]) if header else min(statistics.multimode(sizes), default=0)
    if not (size and sizes):
        raise ValueError("no vectors")
    if size not in sizes:
        raise ValueError(f"its first line promises {size} numbers a word, and they have {sizes[0]}")

    wanted = itertools.islice(itertools.chain(opening[bool(header) :], lines), most_words)
    words, tables = [], []
    while block := list(itertools.islice(wanted, _LINES_AT_ONCE)):
        names, table = _parsed(block, size)
        words += names
        tables.append(table)
    if header and len(words) < min(int(header[1]), most_words):
        logger.warning("%s ends after %d of its %d words", path, len(words), int(header[1]))
    return words, np.concatenate(tables)


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Those that are not blank. As bytes, since a word may hold any of Unicode's spaces."""
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        if file.read(3) != codecs.BOM_UTF8:
            file.seek(0)
        for number, line in enumerate(
            iter(functools.partial(file.readline, _LONGEST_LINE), b""), 1
        ):
            if len(line) == _LONGEST_LINE:
                raise ValueError(f"line {number} is over the limit of {_LONGEST_LINE:,} bytes")
            if number == 1 and b"\0" in line:
                raise ValueError("it is not UTF-8 text, and a binary one must be named .bin")
            if line := line.rstrip():
                yield number, line


def _parsed(lines: Lines, size: int) -> tuple[list[str], np.ndarray]:
    """Each line is a word, which may be empty or have spaces, and then ``size`` numbers."""
    words, rows = [], []
    for _, line in lines:
        word, _, row = line.partition(b" ")
        if row.count(b" ") != size - 1 or b"\t" in line:
            fields = line.split()
            start = max(len(fields) - size, not line[:1].isspace())
            word, row = b" ".join(fields[:start]), b" ".join(fields[start:])
        words.append(word.decode(errors="replace"))
        rows.append(row)
    # At what is no number, new NumPy raises and old NumPy stops, and so misses the added zero.
    try:
        numbers = np.fromstring(b" ".join([*rows, b"0"]), np.float32, sep=" ")
        return words, numbers[:-1].reshape(len(lines), size)
    except ValueError:
        if len(lines) > 1:
            for line_alone in lines:
                _parsed([line_alone], size)
        raise ValueError(f"line {lines[0][0]} is not a word and {size} numbers") from None
