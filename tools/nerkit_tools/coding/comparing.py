"""Training several coders on the same documents, and scoring them on the same held-out ones."""

import functools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args

from nerkit.coding import splitting
from nerkit.coding.coder import CLASSICAL
from nerkit.coding.documents import CodedDocument, CodeList, Suggestion
from nerkit.coding.filtering import in_one_spelling, rare_and_frequent, without
from nerkit.coding.thresholds import Threshold
from nerkit.coding.training import figures, train
from nerkit.documents import fingerprint
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.settings import Settings
from nerkit.settings.coding import Strategy
from nerkit_tools.coding.columns import USUAL, Layout
from nerkit_tools.coding.corpus import Paths, read_coded
from nerkit_tools.coding.labels import read_code_list
from nerkit_tools.coding.training import record
from nerkit_tools.history import History

Split = tuple[Sequence[CodedDocument], Sequence[CodedDocument]]
_HELD_OUT_PARTS = 5


def contenders(
    settings: Settings, models: Sequence[str] = (), strategies: Sequence[str] = ()
) -> list[Settings]:
    """By default every classical model under both strategies."""
    strategies = strategies or get_args(Strategy)
    return [
        settings.changed(coding={"model": model, "strategy": strategy, "threshold_rule": "tuned"})
        for model in dict.fromkeys(models or CLASSICAL)
        for strategy in (strategies if _has_strategies(model) else strategies[:1])
    ]


def _has_strategies(model: str) -> bool:
    """Neighbours give a code the same share of the votes either way."""
    return model in CLASSICAL and model != "knn"


def compare_files(
    texts: Paths,
    candidates: Sequence[Settings] = (),
    *,
    labels: Paths = (),
    test: Paths = (),
    test_labels: Paths = (),
    folds: int | None = None,
    codes: PathLike | None = None,
    layout: Layout = USUAL,
    mentions: bool = True,
    history: History | None = None,
) -> Iterator[dict[str, Any]]:
    """``compare`` on folders of texts or on tables."""
    if test_labels and not test:
        raise InputError("--test-labels needs the texts that they are for, as --test")
    code_list = None if codes is None else read_code_list(codes, layout.encoding)
    read = functools.partial(read_coded, code_list=code_list, layout=layout)
    return compare(
        read(texts, labels, mentions=mentions),
        candidates,
        test=read(test, test_labels, mentions=False) if test else None,
        folds=folds,
        code_list=code_list,
        history=history,
    )


def compare(
    documents: Sequence[CodedDocument],
    candidates: Sequence[Settings] = (),
    *,
    test: Sequence[CodedDocument] | None = None,
    folds: int | None = None,
    code_list: CodeList | None = None,
    history: History | None = None,
) -> Iterator[dict[str, Any]]:
    """Yield each candidate's figures on ``test``, on ``folds`` folds, or on a held-out fifth.

    Thresholds are tuned inside the training part. Codes that the filters leave out are not scored.
    """
    candidates = candidates or contenders(Settings())
    count = len(documents)
    both, code_list = in_one_spelling([*documents, *(test or ())], code_list)
    documents, test = both[:count], None if test is None else both[count:]
    splits = _splits(documents, test, folds, candidates[0].seed)
    for settings in candidates:
        started = time.monotonic()
        row = _figures(splits, settings, code_list, _unscored(documents, both, settings))
        seconds, own = time.monotonic() - started, settings.coding
        strategy = own.strategy if _has_strategies(own.model) else None
        if history is not None:
            label = f"{own.model}, {strategy}" if strategy else own.model
            record(history, label, settings, documents, seconds, row)
        yield {"model": own.model, "strategy": strategy, **row, "seconds": seconds}


def _splits(
    documents: list[CodedDocument], test: list[CodedDocument] | None, count: int | None, seed: int
) -> Sequence[Split]:
    if test is None:
        found = splitting.folds(documents, count or _HELD_OUT_PARTS, seed)
        if len(found) < (count or _HELD_OUT_PARTS):
            raise InputError(f"{len(documents)} documents are too few to hold some out")
        return found if count else found[:1]
    if count:
        raise InputError("give test documents or a number of folds, not both")
    seen = {fingerprint(document.text) for document in documents if document.text.strip()}
    if all(fingerprint(document.text) in seen for document in test):
        raise InputError("every test document is also a training document")
    return [(documents, test)]


def _unscored(
    training: Sequence[CodedDocument], everything: Sequence[CodedDocument], settings: Settings
) -> set[str]:
    rare, frequent = rare_and_frequent(training, settings.coding)
    if settings.coding.min_documents > 1:
        seen = {code for document in training for code in document.codes}
        rare |= {code for document in everything for code in document.codes} - seen
    return rare | frequent


def _figures(
    splits: Sequence[Split], settings: Settings, code_list: CodeList | None, unscored: set[str]
) -> dict[str, Any]:
    # The filters go by the whole corpus, so that every fold is scored on the same codes.
    unfiltered = replace(settings, coding=replace(settings.coding, min_documents=1, max_share=1))
    gold: list[frozenset[str]] = []
    rankings: list[list[Suggestion]] = []
    sets: list[list[Suggestion]] = []
    for training, held_out in splits:
        model = train(without(training, unscored), unfiltered, code_list=code_list)
        model.too_frequent = frozenset(unscored)
        ranked = model.rank([document.text for document in held_out])
        gold += [document.codes - unscored for document in held_out]
        rankings += ranked
        sets += map(model.threshold.cut, ranked)
    row = {"documents": len(gold), **figures(gold, rankings, sets)}
    for rule in ("absolute", "relative"):
        cut = list(map(Threshold(rule, settings.coding.threshold).cut, rankings))
        row[f"micro_f1_{rule}"] = figures(gold, cut, cut)["micro_f1"]
    return row
