"""Writing each document's codes as the official scorer reads them, and the evidence for them."""

import contextlib
import csv
import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TextIO

from nerkit.coding.documents import Suggestion
from nerkit.coding.model import CodingModel, load
from nerkit.coding.thresholds import Threshold
from nerkit.errors import InputError
from nerkit.files import PathLike, replacing
from nerkit.formats import refuse_overwriting
from nerkit_tools.coding.columns import USUAL, Layout
from nerkit_tools.coding.corpus import Paths, Text, as_paths, read_texts

logger = logging.getLogger(__name__)

_BATCH = 1000
_LONGEST_QUOTE = 1000


def predict_files(
    model: PathLike | CodingModel,
    texts: Paths,
    output: PathLike,
    *,
    cut: bool | Threshold = False,
    top: int | None = None,
    scores: bool = False,
    evidence: PathLike | None = None,
    layout: Layout = USUAL,
) -> int:
    """Write ``document<TAB>code`` lines in rank order, and return the number of documents.

    ``cut`` keeps only the codes that pass the model's threshold, or the one given.
    """
    inputs = [*as_paths(texts), *([] if isinstance(model, CodingModel) else [model])]
    for path in filter(None, (output, evidence)):
        _check_output(Path(path), inputs)
    if evidence and Path(evidence).resolve() == Path(output).resolve():
        raise InputError(f"{output} cannot hold both the codes and the evidence")
    model = model if isinstance(model, CodingModel) else load(model)
    threshold = model.threshold if cut is True else cut
    documents = read_texts(texts, layout)
    uncoded = []
    with contextlib.ExitStack() as stack:
        table = csv.writer(stack.enter_context(_writing(output)), "excel-tab", lineterminator="\n")
        notes = stack.enter_context(_writing(evidence)) if evidence else None
        for document, ranking in _ranked(model, documents):
            kept = (threshold.cut(ranking) if threshold else ranking)[:top]
            rows = ((document.id, found.code, f"{found.score:.6g}") for found in kept)
            table.writerows(row if scores else row[:2] for row in rows)
            if notes:
                print(json.dumps(_evidence(document, kept), ensure_ascii=False), file=notes)
            if not kept:
                uncoded.append(document.id)
    if uncoded:
        logger.warning(
            "documents with no code, and so no line: %d, such as %.60r", len(uncoded), uncoded[0]
        )
    return len(documents)


def _check_output(path: Path, inputs: Sequence[PathLike]) -> None:
    refuse_overwriting(path, inputs)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")


@contextlib.contextmanager
def _writing(path: PathLike) -> Iterator[TextIO]:
    with (
        replacing(path) as draft,
        draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        yield file


def _ranked(model: CodingModel, documents: list[Text]) -> Iterator[tuple[Text, list[Suggestion]]]:
    for first in range(0, len(documents), _BATCH):
        batch = documents[first : first + _BATCH]
        yield from zip(batch, model.rank([document.text for document in batch]), strict=True)


def _evidence(document: Text, ranking: Sequence[Suggestion]) -> dict[str, Any]:
    codes = [
        {
            "code": code,
            "score": round(float(score), 6),
            "start": int(start),
            "end": int(end),
            "passage": document.text[start : min(end, start + _LONGEST_QUOTE)],
        }
        for code, score, start, end in ranking
    ]
    return {"document": document.id, "codes": codes}
