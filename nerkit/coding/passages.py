"""The passages that a code's support is chosen from."""

from __future__ import annotations

from nerkit.text.sentences import sentence_starts
from nerkit.text.tokens import tokenize

_MOST_TOKENS = 120


def sentences(text: str) -> list[tuple[int, int]]:
    """The offsets of each sentence. One too long to read at a glance comes in pieces."""
    tokens = tokenize(text)
    firsts = sentence_starts(tokens)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    return [
        (starts[at], ends[min(at + _MOST_TOKENS, stop) - 1])
        for first, stop in zip(firsts, [*firsts[1:], len(tokens)])
        for at in range(first, stop, _MOST_TOKENS)
    ]
