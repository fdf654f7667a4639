"""Lemmas and grammemes from Yandex's mystem, for users who have its binary."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Sequence

from nerkit.errors import UnavailableError

FEATURES = 3
_NAME_KINDS = ("имя", "фам", "отч", "гео", "сокр")
_RUSSIAN = re.compile("[а-яё]+", re.IGNORECASE)


def find_binary() -> str:
    """Given a path, pymystem3 does not try to download one, so a path is always found first."""
    for place in (os.environ.get("MYSTEM_BIN"), "mystem", Path("~/.local/bin/mystem").expanduser()):
        binary = place and shutil.which(place)
        if binary:
            return binary
    raise UnavailableError(
        "bilstm.mystem is on, but there is no mystem binary in MYSTEM_BIN, on PATH or in "
        "~/.local/bin; nerkit never downloads it"
    )


def morphology(words: Sequence[str]) -> list[list[str]]:
    """For each word its lemma, part of speech with animacy, and kind of name; blank if unknown."""
    binary = find_binary()
    try:
        from pymystem3 import Mystem
    except ImportError:
        raise UnavailableError("bilstm.mystem needs pymystem3: pip install pymystem3") from None

    analyser = Mystem(mystem_bin=binary, disambiguation=False, entire_input=False)
    try:
        answers = analyser.analyze(" ".join(filter(_RUSSIAN.fullmatch, words)))
    finally:
        analyser.close()
    features = {}
    for answer in answers:
        for reading in answer.get("analysis", [])[:1]:
            grammemes = re.findall(r"\w+", reading["gr"])
            features[answer["text"]] = [
                f"lemma {reading['lex']}",
                f"part {grammemes[0]} {'од' in grammemes}",
                " ".join(["name", *(kind for kind in _NAME_KINDS if kind in grammemes)]),
            ]
    return [features.get(word, [""] * FEATURES) for word in words]
