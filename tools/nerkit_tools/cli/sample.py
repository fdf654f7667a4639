"""``nerkit sample``"""

import click


@click.command()
@click.option("-o", "--output", required=True, type=click.Path(), help="The corpus to write.")
@click.option("--gold", is_flag=True, help="Write the clean labels, not the simulated annotators'.")
@click.option("--first", type=click.IntRange(1), metavar="N", help="Only the first N texts.")
@click.option("--last", type=click.IntRange(1), metavar="N", help="Only the last N texts.")
def command(output: str, gold: bool, first: int | None, last: int | None) -> None:
    """Write the built-in sample corpus, to try the other commands on.

    It is 60 invented Russian news texts, written and labelled by a language model, with three
    simulated annotators.
    """
    from nerkit_tools.sample import sample_corpus, sample_gold, write_sample

    if first and last:
        raise click.UsageError("give --first or --last, not both")
    documents = sample_gold() if gold else sample_corpus()
    documents = documents[-last:] if last else documents[:first]
    write_sample(documents, output)
    click.echo(f"wrote {len(documents)} texts to {output}")
