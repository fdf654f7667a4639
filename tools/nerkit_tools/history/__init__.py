"""The record of every cv, check and submission, in ``.nerkit/`` of the working folder."""

from nerkit_tools.history.hashes import code_hash, corpus_hash, file_hash
from nerkit_tools.history.records import Run, ScoredText, Submission, score_texts, scored_texts
from nerkit_tools.history.store import History

__all__ = [
    "History",
    "Run",
    "ScoredText",
    "Submission",
    "code_hash",
    "corpus_hash",
    "file_hash",
    "score_texts",
    "scored_texts",
]
