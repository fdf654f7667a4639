"""How often ``compare`` sees a difference where there is none.

python -m nerkit_tools.benchmarks.false_alarms GOLD SEED_1 SEED_2 ...

The files after GOLD hold one tagger's predictions, trained once for each seed.
"""

import itertools
import random
import statistics
from collections.abc import Sequence

import click

from nerkit.scoring import Spans, score
from nerkit_tools.cli._output import print_json
from nerkit_tools.corpora.scoring import align
from nerkit_tools.experiments.significance import Difference, System, difference


def false_alarms(
    gold: Sequence[Spans], seeds: Sequence[Sequence[Spans]], trials: int = 1000
) -> dict[str, object]:
    """Shares are percentages of comparisons, each with one run a side."""
    chance, scores = random.Random(0), [score(gold, run).value for run in seeds]
    pairs = [
        difference(gold, System([a]), System([b])) for a, b in itertools.combinations(seeds, 2)
    ]
    equals = []
    for _ in range(trials):
        # Dealing two seeds' answers at random, text by text, makes two equally good systems.
        dealt = [
            chance.sample(answers, 2) for answers in zip(*chance.sample(seeds, 2), strict=True)
        ]
        first, second = zip(*dealt, strict=True)
        equals.append(difference(gold, System([first]), System([second])))
    return {
        "scores": scores,
        "seed_deviation": statistics.stdev(scores),
        "two_seeds": _rates(pairs),
        "equally_good": _rates(equals),
    }


def _rates(found: list[Difference]) -> dict[str, float]:
    return {
        "comparisons": len(found),
        "called_different": 100 * statistics.mean(each.score.excludes_zero for each in found),
        "by_texts_alone": 100 * statistics.mean(each.texts_only.excludes_zero for each in found),
        "margin": statistics.mean(each.score.high - each.score.value for each in found),
    }


@click.command(help=__doc__)
@click.argument("gold", type=click.Path(exists=True))
@click.argument("seeds", nargs=-1, required=True, type=click.Path(exists=True))
def main(gold: str, seeds: tuple[str, ...]) -> None:
    aligned = [align(gold, predicted) for predicted in seeds]
    print_json(false_alarms(aligned[0].gold, [each.predicted for each in aligned]))


if __name__ == "__main__":
    main()
