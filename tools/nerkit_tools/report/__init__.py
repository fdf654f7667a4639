"""One self-contained HTML page: scores, errors, annotators, and the weeks so far."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nerkit.annotators.agreement import agreement
from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike, check_writable
from nerkit.formats import read_corpus, refuse_overwriting
from nerkit_tools.corpora.scoring import align
from nerkit_tools.history import History, Run, ScoredText, scored_texts
from nerkit_tools.html import write_page
from nerkit_tools.report import weeks
from nerkit_tools.report.scores import scores_part
from nerkit_tools.workspace import folder_settings


def write_report(
    output: PathLike,
    run: int | None = None,
    *,
    corpus: PathLike | None = None,
    gold: PathLike | None = None,
    predicted: PathLike | None = None,
    types: Sequence[str] | None = None,
    encoding: str | None = None,
    folder: PathLike = ".",
) -> None:
    """Report on a run of ``folder``, by default the last scored one, or on two corpus files."""
    if (gold is None) != (predicted is None) or (gold is not None and run is not None):
        raise InputError("give a run, or both --gold and --predicted")
    refuse_overwriting(output, [path for path in (corpus, gold, predicted) if path is not None])
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the report is a web page, so name it .html")
    check_writable(output)
    history, profile = History(folder), folder_settings(Path(folder)).profile
    documents: list[Document] = []
    metric: str = profile.metric
    shown = None
    if gold is not None and predicted is not None:
        aligned = align(gold, predicted, types=types, encoding=encoding)
        documents, texts = aligned.documents, scored_texts(*aligned)
        title = f"{Path(predicted).name} against {Path(gold).name}"
    else:
        shown = _chosen(history, run)
        texts = [_of_types(text, types) for text in history.texts(shown.id)]
        metric = shown.score.metric if shown.score else metric
        documents = history.corpus(shown.corpus_hash)
        title = f"Run {shown.id}: {shown.kind} of {shown.label}"
    if corpus is not None:
        documents = read_corpus(corpus, types=types, encoding=encoding)
    write_page(
        output,
        "report.html",
        title=title,
        run=shown,
        chart=weeks.chart(history),
        costs=weeks.costs(history, shown.id if shown else None, profile),
        annotators=_annotators_part(documents),
        **scores_part(texts, metric),
    )


def _chosen(history: History, number: int | None) -> Run:
    runs = history.runs() if number is None else [history.run(number)]
    for run in reversed(runs):
        if run.score and history.texts(run.id):
            return run
    if number is not None:
        raise InputError(f"run {number} has no score; `nerkit runs` lists those that have")
    raise InputError("no run here has a score yet; run `nerkit cv`, or give --gold and --predicted")


def _of_types(text: ScoredText, types: Sequence[str] | None) -> ScoredText:
    if types is None:
        return text
    kept = [at for at, span in enumerate(text.predicted) if span.type in types]
    return replace(
        text,
        reference=tuple(span for span in text.reference if span.type in types),
        predicted=tuple(text.predicted[at] for at in kept),
        confidences=text.confidences and tuple(text.confidences[at] for at in kept),
    )


def _annotators_part(documents: Sequence[Document]) -> dict[str, Any] | None:
    if len({who for document in documents for who in document.annotations}) < 2:
        return None
    shared = [_side_by_side(document) for document in documents if len(document.annotations) > 1]
    shared.sort(key=lambda text: -text["disputed"])
    return {"agreement": agreement(documents), "shared": shared}


def _side_by_side(document: Document) -> dict[str, Any]:
    labels = document.annotations.values()
    return {
        "id": document.id,
        "text": document.text,
        "disputed": len(frozenset.union(*labels) - frozenset.intersection(*labels)),
        "readings": [(who, sorted(spans)) for who, spans in document.annotations.items()],
    }
