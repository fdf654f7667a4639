"""Mean ARI of every name distance. Whatever is fitted uses every second document."""

from pathlib import Path

import click

from nerkit.anonymize.distances import DISTANCES, THRESHOLDS
from nerkit_tools.cli._output import print_table
from nerkit_tools.names.grouper import Grouper, train_siamese
from nerkit_tools.names.mentions import NamedText, read_mentions
from nerkit_tools.names.scoring import score_groups


def _ari(grouper: Grouper, texts: list[NamedText]) -> str:
    guessed = [grouper.group(text).people() for text in texts]
    return f"{score_groups([text.people() for text in texts], guessed)['ari']:.3f}"


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    corpora = [read_mentions(path) for path in files]
    fitting = [text for corpus in corpora for text in corpus[::2]]
    groupers = [Grouper(name, THRESHOLDS[name]) for name in DISTANCES] + [train_siamese(fitting)]
    rows = [
        (
            grouper.distance,
            str(grouper.threshold),
            str(grouper.threshold if grouper.network else grouper.fitted(fitting).threshold),
            *(_ari(grouper, part) for corpus in corpora for part in (corpus, corpus[1::2])),
        )
        for grouper in groupers
    ]
    columns = [column for path in files for column in (path.stem, "held out")]
    print_table(("distance", "threshold", "fitted", *columns), rows)


if __name__ == "__main__":
    main()
