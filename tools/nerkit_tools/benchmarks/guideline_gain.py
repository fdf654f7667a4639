"""The boundary rules' gain, on a copy of ``dev.json`` whose boundaries follow the guidelines.

The copy is made by a script, without the rules' code or word lists. Prepositions, adjectives and
nouns come from natasha's tagger, and descriptors from NEREL's nested annotation.
"""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from nerkit.annotators import reference
from nerkit.documents import Document
from nerkit.formats import read_corpus
from nerkit.guidelines import apply_guidelines
from nerkit.scoring import score
from nerkit.settings.labels import Guidelines
from nerkit.text.spans import Span, outermost
from nerkit_tools.cli._output import print_table


def print_gain(news: Path, predicted: Sequence[Document]) -> None:
    documents = read_corpus(news / "dev.json")
    original = reference(documents)
    nested = _by_text(read_corpus(news / "dev-brat"))
    texts = [document.text for document in documents]
    gold = [
        outermost(_following(text, span, nested.get(text, ()), words) for span in spans)
        for text, spans, words in zip(texts, original, _tagged_words(texts), strict=True)
    ]
    moved = sum(len(set(new) - old) for new, old in zip(gold, original, strict=True))
    click.echo(f"The copy moves {moved} of {sum(map(len, original))} entities")

    found = _by_text(predicted)
    names = [field.name for field in fields(Guidelines)]
    rows = []
    for title, on in [("none", []), *((name, [name]) for name in names), ("all", names)]:
        rules = Guidelines(**dict.fromkeys(on, True))
        result = score(gold, [apply_guidelines(text, found[text], rules) for text in texts])
        rows.append((title, *(counts.f1 for counts in result.types.values()), result.value))
    print_table(("rules", *result.types, "score"), rows)


def _by_text(documents: Sequence[Document]) -> dict[str, frozenset[Span]]:
    return dict(zip((document.text for document in documents), reference(documents), strict=True))


def _tagged_words(texts: Sequence[str]) -> list[list[Any]]:
    import natasha

    segmenter, tagger = natasha.Segmenter(), natasha.NewsMorphTagger(natasha.NewsEmbedding())
    parsed = [natasha.Doc(text) for text in texts]
    for each in parsed:
        each.segment(segmenter)
        each.tag_morph(tagger)
    return [each.tokens for each in parsed]


def _following(
    text: str, span: Span, nested: frozenset[Span] | tuple[()], words: list[Any]
) -> Span:
    start, end, kind = span
    inside = [word for word in words if start <= word.start < end]
    before = [word for word in words if word.stop <= start][-1:]
    if kind == "DATE" and inside and before:
        adjective = len(inside) == 1 and inside[0].pos == "ADJ" and inside[0].text.isalpha()
        if before[0].pos == "ADP" and inside[0].pos != "ADP" and not adjective:
            start = before[0].start
    if kind == "ORGANIZATION":
        # A nested name in quotes after nothing but common words: those are its descriptor.
        for inner in sorted(nested):
            if inner.type == kind and start < inner.start and 0 <= end - inner.end <= 1:
                *lead, opener = [word for word in inside if word.stop <= inner.start] or inside
                common = all(word.text.islower() and word.pos in ("NOUN", "ADJ") for word in lead)
                if common and opener.text in '«"':
                    start, end = inner.start, inner.end
                    break
        if text[start - 1 : start] + text[end : end + 1] in ("«»", '""', "„“", "“”"):
            start, end = start - 1, end + 1
    return Span(start, end, kind)
