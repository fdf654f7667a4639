"""``nerkit tag``"""

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from nerkit_tools.cli._corpus import corpus_options, format_option
from nerkit_tools.cli._parallel import parallel_options

if TYPE_CHECKING:
    from nerkit.documents import Document


@click.command()
@click.argument("model")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", type=click.Path(), help="Default: show the texts highlighted.")
@format_option
@corpus_options
@parallel_options
def command(
    model: str, inputs: tuple[str, ...], output: str | None, to: str | None, **options: Any
) -> None:
    """Find entities with a trained model.

    Each INPUT is a text file, a folder of them, or a corpus in any format.
    """
    from rich.console import Console

    from nerkit_tools.corpora.highlighting import highlighted
    from nerkit_tools.corpora.tagging import tag, tag_files

    if output is None:
        if to is not None:
            raise click.UsageError("--to needs -o")
        for document in tag(model, inputs, **options):
            click.echo(highlighted(document))
        return
    done: Counter[str] = Counter()
    with Console(stderr=True).status("tagging") as status:

        def count(document: "Document") -> None:
            done.update(texts=1, entities=len(document.confidences))
            if done["texts"] % 64 == 0:
                status.update(f"tagged {done['texts']:,} texts")

        tag_files(model, inputs, output, to=to, on_text=count, **options)
    click.echo(f"wrote {done['entities']} entities in {done['texts']} texts to {output}")
