"""Tiny zips and corpora for the tests of the local grader."""

import sys
import textwrap
import zipfile

from nerkit.documents import Document
from nerkit.settings.profile import Profile
from nerkit.text.spans import Span
from nerkit_tools.grading.check import check
from nerkit_tools.history import History

NAMES = "Анна Борис Вера Глеб Дарья Егор Жанна Захар Инна Кирилл".split()
FIRST_WORD = "return [{(0, text.index(' '), 'PERSON')} for text in news]"
NOTHING = "return [set() for _ in news]"


def corpus(place, count=10):
    """Texts that each begin with their one entity."""
    return [
        Document(
            f"{place}-{number}",
            f"{name} живёт в {place}, дом {number}.",
            {"gold": frozenset({Span(0, len(name), "PERSON")})},
        )
        for number, name in enumerate((NAMES * count)[:count])
    ]


TRAIN, TEST = corpus("Туле", 40), corpus("Омске")


def solution(train="pass", predict=FIRST_WORD, top="", methods=""):
    def body(code, depth):
        return textwrap.indent(textwrap.dedent(code).strip(), "    " * depth)

    return (
        f"import os, subprocess, sys, time\n{body(top, 0)}\nclass Solution:\n"
        f"    def train(self, corpus):\n{body(train, 2)}\n"
        f"    def predict(self, news):\n{body(predict, 2)}\n{body(methods, 1)}\n"
    )


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def toy_zip(path, extra=(), **code):
    files = {"solution.py": solution(**code), "description.txt": "A toy.", **dict(extra)}
    return write_zip(path, files)


def checked(path, *, run=True, embeddings=None, python=sys.executable, **limits):
    corpora = (TRAIN, TEST) if run else ()
    options = {"embeddings": embeddings, "python": python, "history": History(path.parent)}
    return check(path, *corpora, profile=Profile(**limits), **options)


def rules(verdict):
    return [problem.rule for problem in verdict.problems]
