"""How labels are merged and which rules apply, in words, for the zip's description."""

from dataclasses import asdict

from nerkit.settings import Settings

_METHODS = {
    "habits": (
        "Annotators' labels are merged by a model of each annotator, fitted by EM without gold. "
        "An annotator misses an entity at a rate that depends on its type, on whether it is a "
        "repeated mention, and on whether they skipped the passage or stopped early. An entity "
        "that they notice may get a wrong type, be cut into pieces, or have an edge moved, "
        "depending on the kind of word at that edge. Their other marks are spurious. A small "
        "network gives the prior over spans, from how the same words, stems, endings and word "
        "pairs were labelled elsewhere. Exact inference over rival spans gives each a "
        "probability. A corpus with no sign of disagreement is used as it is."
    ),
    "dawid-skene": (
        "Annotators' labels are merged by Dawid and Skene's model on BIO tags: one confusion "
        "matrix for each annotator, fitted by EM without gold, then decoding to legal BIO."
    ),
    "majority": "A span is kept if at least half of a text's annotators gave exactly that span.",
    "union": "A span is kept if any annotator gave it; of overlapping spans, the most voted stays.",
    "intersection": "A span is kept only if every annotator of the text gave exactly that span.",
}
_RULES = {
    "quotes": "an organisation's name that stands wholly in quotes includes them, and other "
    "quotes and commas at an entity's edge are left out",
    "prepositions": "a date includes the preposition before it",
    "descriptors": "descriptors before an organisation's name and posts before a person's, from "
    "fixed lists, are left out",
}


def describe_labels(settings: Settings) -> list[str]:
    """Paragraphs that are true for these settings."""
    merging = _METHODS[settings.merge.method]
    if settings.tagger == "dictionary":
        merging = "Annotators' labels are not merged: the dictionary counts everyone's entities."
    rules = [_RULES[name] for name, on in asdict(settings.guidelines).items() if on]
    if not rules:
        return [merging, "No boundary rules are applied: conventions are learned from the corpus."]
    return [merging, f"Rules from the guidelines adjust each prediction: {'; '.join(rules)}."]
