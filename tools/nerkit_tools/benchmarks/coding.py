"""The linear coder beside a plain TF-IDF ridge and linear SVM, on CANTEMIST and Reuters-21578."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from nerkit.coding.coder import MAX_SUGGESTIONS
from nerkit.coding.documents import CodedDocument, CodeList, Suggestion
from nerkit.coding.training import figures, train
from nerkit.settings import Settings
from nerkit_tools.cli._output import print_table
from nerkit_tools.coding.corpus import read_coded
from nerkit_tools.coding.labels import read_code_list

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
Rankings = list[list[Suggestion]]


class Corpus(NamedTuple):
    training: list[CodedDocument]
    test: list[CodedDocument]
    code_list: CodeList | None = None


def cantemist_corpus(folder: Path) -> Corpus:
    training, test = (
        read_coded(
            [folder / part for part in parts],
            [folder / f"{part}-coding.tsv" for part in parts],
            mentions=False,
        )
        for parts in (("train", "dev1"), ("dev2",))
    )
    return Corpus(training, test, read_code_list(folder / "valid-codes.tsv"))


def reuters_corpus(folder: Path) -> Corpus:
    """The ApteMod split, as NLTK distributes it."""
    corpus = Corpus([], [])
    for name, *codes in map(str.split, (folder / "cats.txt").read_text().splitlines()):
        part = corpus.test if name.startswith("test/") else corpus.training
        part.append(CodedDocument(name, (folder / name).read_text("latin-1"), frozenset(codes)))
    return corpus


def _ours(corpus: Corpus) -> tuple[Rankings, Rankings]:
    settings = Settings().changed(coding={"model": "linear"})
    model = train(corpus.training, settings, code_list=corpus.code_list)
    rankings = model.rank([document.text for document in corpus.test])
    return rankings, list(map(model.threshold.cut, rankings))


def _plain(corpus: Corpus, estimator: Any, cut: float) -> tuple[Rankings, Rankings]:
    words, binary = TfidfVectorizer(sublinear_tf=True), MultiLabelBinarizer()
    features = words.fit_transform(document.text for document in corpus.training)
    estimator.fit(features, binary.fit_transform([d.codes for d in corpus.training]))
    answer = getattr(estimator, "decision_function", estimator.predict)
    rankings = [
        [
            Suggestion(binary.classes_[at], own[at], 0, 0)
            for at in np.argsort(-own)[:MAX_SUGGESTIONS]
        ]
        for own in answer(words.transform(document.text for document in corpus.test))
    ]
    return rankings, [[found for found in own if found.score > cut] for own in rankings]


def _rows(name: str, corpus: Corpus) -> Iterator[Sequence[Any]]:
    systems = {"linear": lambda: _ours(corpus._replace(code_list=None))}
    if corpus.code_list:
        systems["linear, with the code list"] = lambda: _ours(corpus)
        ridge = Ridge(0.1, solver="cholesky", fit_intercept=False)
        systems["plain ridge"] = lambda: _plain(corpus, ridge, 0.5)
    else:
        systems["plain SVM"] = lambda: _plain(corpus, OneVsRestClassifier(LinearSVC()), 0)
    for system, run in systems.items():
        began = time.process_time()
        answers = run()
        seconds = time.process_time() - began
        found = figures([document.codes for document in corpus.test], *answers)
        shown = (f"{found[key]:.3f}" for key in ("map", "micro_f1", "macro_f1"))
        yield name, system, *shown, seconds


@click.command(help=__doc__)
@click.option("--cantemist", type=_FOLDER, help="Holds train, dev1, dev2 and their TSV files.")
@click.option("--reuters", type=_FOLDER, help="NLTK's corpora/reuters, unpacked.")
def main(cantemist: Path | None, reuters: Path | None) -> None:
    rows = [*_rows("CANTEMIST", cantemist_corpus(cantemist))] if cantemist else []
    rows += _rows("Reuters", reuters_corpus(reuters)) if reuters else []
    print_table(("corpus", "system", "MAP", "micro F1", "macro F1", "CPU seconds"), rows)


if __name__ == "__main__":
    main()
