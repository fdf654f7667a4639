"""Write a corpus in any format: whole or not at all, and never over an input."""

from __future__ import annotations

from pathlib import Path
from typing import Iterable, Iterator, TextIO

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike, check_writable, replacing
from nerkit.formats import brat, flat_json, label_studio
from nerkit.formats.json_stream import write_values
from nerkit.formats.offsets import CHARACTERS, UTF16
from nerkit.formats.records import Tally
from nerkit.formats.sources import CONLL_SUFFIXES

_SCHEMES = {"conll": "iob2", "conll-iob1": "iob1", "conll-bioes": "bioes"}
FORMATS = ("contest", "jsonl", "doccano", "label-studio", "brat", *_SCHEMES)
_BY_SUFFIX = {
    ".json": "contest",
    ".jsonl": "jsonl",
    "": "brat",
    **dict.fromkeys(CONLL_SUFFIXES, "conll"),
    ".bioes": "conll-bioes",
}


def write_corpus(
    documents: Iterable[Document], path: PathLike, *, format: str | None = None
) -> None:
    """Write documents as they come. Without ``format``, the path's suffix chooses it."""
    format, tally = output_format(path, format), Tally()
    # In JSON, the backslash form of half a surrogate pair is its escape.
    errors = "strict" if format in _SCHEMES else "backslashreplace"
    if format not in ("contest", "jsonl", "doccano"):
        documents = _counting_scopes(documents, tally)
    try:
        with replacing(path) as draft:
            if format == "brat":
                brat.write(documents, draft, tally)
            else:
                with draft.open("w", encoding="utf-8", errors=errors, newline="") as file:
                    _write_file(documents, file, format, tally)
    except UnicodeEncodeError as error:
        near = error.object[max(error.start - 20, 0) : error.end + 20]
        raise InputError(f"{format} cannot hold the broken character in {near!r}") from None
    tally.warn(path)


def _counting_scopes(documents: Iterable[Document], tally: Tally) -> Iterator[Document]:
    for document in documents:
        tally["lists of annotated types left out"] += document.types is not None
        yield document


def output_format(path: PathLike, format: str | None = None) -> str:
    """The format that would be written there, or an error before any work is done."""
    target = Path(path)
    format = format or _BY_SUFFIX.get(target.suffix.lower())
    if format not in FORMATS:
        raise InputError(
            f"{path}: name the output .json, .jsonl or .conll, give a new folder for brat, "
            f"or choose a format with --to: {', '.join(FORMATS)}"
        )
    if format == "brat" and target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{path} already exists; brat needs a new or empty folder")
    if format != "brat" and target.exists() and not target.is_file():
        raise InputError(f"{path} is not a file, and {format} is written as one")
    check_writable(path)
    return format


def refuse_overwriting(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """An output may not be an input, nor an existing file in an input folder."""
    target = Path(output).resolve()
    for source in map(Path, inputs):
        if not (target.exists() and source.exists()):
            continue
        if target.samefile(source) or source.resolve() in target.parents:
            raise InputError(f"{output} is among the inputs; choose another output")


def _write_file(documents: Iterable[Document], file: TextIO, format: str, tally: Tally) -> None:
    if format in _SCHEMES:
        from nerkit.formats import conll_writer  # it needs NumPy, which is slow to load

        file.writelines(conll_writer.lines(documents, _SCHEMES[format], tally))
    elif format == "contest":
        write_values(flat_json.contest_records(documents), file, as_array=True)
    elif format == "label-studio":
        write_values(label_studio.tasks(documents), file, as_array=True)
    else:
        units = UTF16 if format == "doccano" else CHARACTERS
        write_values(flat_json.line_records(documents, units), file, as_array=False)
