import time

import click

from nerkit.settings import Settings
from nerkit_tools.cli._corpus import corpus_options
from nerkit_tools.cli._training import training_options


@click.command()
@click.argument("corpus", type=click.Path(exists=True))
@click.option("-o", "--output", required=True, type=click.Path(), help="The model's folder.")
@corpus_options
@training_options
def command(
    corpus: str, output: str, types: list[str] | None, encoding: str | None, settings: Settings
) -> None:
    """Train a tagger on an annotated corpus and save it."""
    started = time.monotonic()
    from nerkit.errors import InputError
    from nerkit.formats import read_corpus
    from nerkit.model import MODEL_FOLDER
    from nerkit.training import train

    MODEL_FOLDER.check_replaceable(output)
    documents = read_corpus(corpus, types=types, encoding=encoding)
    if not any(spans for document in documents for spans in document.annotations.values()):
        raise InputError(f"{corpus}: no entities to learn from")
    model = train(documents, settings, started=started, reserve=0)
    model.save(output)
    encoder = f" over {model.summary.encoder}" if model.summary.encoder else ""
    click.echo(f"{output}: {model.summary.tagger}{encoder}")
