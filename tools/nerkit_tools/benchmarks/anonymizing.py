"""A model's strict F1 on a corpus, what `anonymize` leaves showing, and what else it hides."""

import click
import numpy as np
import regex

import nerkit
from nerkit.annotators import reference
from nerkit.anonymize.detection import MARGIN
from nerkit.anonymize.hiding import Anonymized, anonymize
from nerkit.taggers.neural import NeuralTagger
from nerkit.text.indexed import IndexedTexts
from nerkit.text.spans import Span


def exposure(results: list[Anonymized], gold: list[frozenset[Span]]) -> tuple[float, float]:
    """Percentages: gold spans with a letter or digit showing, and other words that are hidden."""
    leaks: list[bool] = []
    excess: list[bool] = []
    for result, spans in zip(results, gold, strict=True):
        text = result.original
        hidden, private = np.zeros((2, len(text)), bool)
        for mask, marked in ((hidden, result.replacements), (private, spans)):
            for span in marked:
                mask[span.start : span.end] = True
        showing = np.array([letter.isalnum() for letter in text], bool) & ~hidden
        leaks += [showing[span.start : span.end].any() for span in spans]
        words = (slice(*match.span()) for match in regex.finditer(r"\w+", text))
        excess += [bool(hidden[word].any()) for word in words if not private[word].any()]
    return 100 * float(np.mean(leaks)), 100 * float(np.mean(excess))


def _answer_once(tagger: NeuralTagger) -> None:
    """Every setting needs the same probabilities, and they take nearly all the time."""
    compute, answers = tagger.probabilities, {}

    def remembered(texts: IndexedTexts) -> np.ndarray:
        key = tuple(tokens.text for tokens in texts.texts)
        if key not in answers:
            answers[key] = compute(texts)
        return answers[key]

    tagger.probabilities = remembered  # type: ignore[method-assign]


@click.command(help=__doc__)
@click.argument("model", type=click.Path(exists=True))
@click.argument("corpus", type=click.Path(exists=True))
def main(model: str, corpus: str) -> None:
    loaded, documents = nerkit.load(model), nerkit.read_corpus(corpus)
    if isinstance(loaded.tagger, NeuralTagger):
        _answer_once(loaded.tagger)
    texts, gold = [document.text for document in documents], reference(documents)
    click.echo(f"strict micro F1 {nerkit.score(gold, loaded.predict(texts)).micro:.2f}")
    for margin in (MARGIN, 0):
        leaks, excess = exposure(anonymize(loaded, texts, margin=margin), gold)
        click.echo(
            f"margin {margin}: gold spans showing {leaks:.2f}%, other words hidden {excess:.2f}%"
        )


if __name__ == "__main__":
    main()
