"""Comparing two recorded runs, or two files of predictions, on the texts that they share."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from nerkit.annotators import reference
from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.scoring import Spans
from nerkit_tools.experiments.settings_paths import differences
from nerkit_tools.experiments.significance import Difference, System, Verdict, difference
from nerkit_tools.history import History, Run, ScoredText

Keyed = dict[tuple[str, int], Spans]  # by the text and, for exact copies, which copy


@dataclass(frozen=True)
class Comparison:
    difference: Difference
    verdict: Verdict  # on the second side
    texts: int
    seeds: tuple[int, int]
    one_seed: bool  # whether a side that depends on its seed was run with only one
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        found = self.difference
        return {
            **vars(self),
            "first": found.first,
            "second": found.second,
            "difference": found.score.value,
            "interval": found.score[1:],
            "texts_only_interval": found.texts_only[1:],
            "types": {kind: bounds._asdict() for kind, bounds in found.types.items()},
        }


def compare_runs(
    history: History, first: int, second: int, *, gold: Sequence[Document] | None = None
) -> Comparison:
    """Is run ``second`` better? Runs that differ from either only in their seed count too."""
    pair = [history.run(first), history.run(second)]
    texts = [history.texts(run.id) for run in pair]
    for run, scored in zip(pair, texts, strict=True):
        if run.score is None or not scored:
            raise InputError(f"run {run.id} has no score to compare: it is {_unscored(run)}")
    metric, other = (run.score.metric for run in pair if run.score)
    if metric != other:
        raise InputError(f"run {first} is scored by {metric} F1 and run {second} by {other} F1")
    notes = list(_changes(*pair))
    truth = _labels(gold) if gold is not None else _common_reference(pair, texts, notes)
    twins = _system(pair[0]) == _system(pair[1])
    sides = []
    for run, scored in zip(pair, texts, strict=True):
        repeats = {run.id: scored} if twins else _repeats(history, run, scored)
        if len(repeats) > 1:
            notes.append(
                f"run {run.id} is averaged over seeds: runs {', '.join(map(str, repeats))}"
            )
        sides.append([_keyed((t.text, t.predicted) for t in one) for one in repeats.values()])
    if twins:
        notes.append("both are one system on one corpus, so any gap is the luck of training")
    seeded = [run.settings.get("tagger") != "dictionary" for run in pair]
    return _compared(truth, sides, seeded, metric, notes, twins)


def compare_predictions(
    gold: Sequence[Document],
    first: Sequence[Sequence[Document]],
    second: Sequence[Sequence[Document]],
    *,
    metric: str = "macro",
) -> Comparison:
    """Each side is a list of predicted corpora, one for each training seed."""
    sides = [[_labels(corpus) for corpus in side] for side in (first, second)]
    # The same predictions twice are not a second seed.
    sides = [[run for at, run in enumerate(side) if run not in side[:at]] for side in sides]
    return _compared(_labels(gold), sides, [True, True], metric, [])


def _compared(
    truth: Keyed,
    sides: list[list[Keyed]],
    seeded: list[bool],
    metric: str,
    notes: list[str],
    twins: bool = False,
) -> Comparison:
    runs = [*sides[0], *sides[1]]
    shared = sorted(set(truth).intersection(*runs))
    if not shared:
        raise InputError("the two sides and their gold share no text, so cannot be compared")
    if left_out := len(set(truth).union(*runs)) - len(shared):
        notes.append(f"compared on the {len(shared)} shared texts; {left_out} others are left out")
    systems = [
        System([[run[key] for key in shared] for run in side], random)
        for side, random in zip(sides, seeded, strict=True)
    ]
    found = difference([truth[key] for key in shared], *systems, metric=metric)
    one_seed = any(system.seeded and len(system.runs) == 1 for system in systems)
    if one_seed and not twins:
        notes.append(
            "the verdict rests on one seed, with an assumed spread between seeds; "
            "repeat with another --seed to measure it"
        )
    verdict = "unclear" if twins else found.verdict
    return Comparison(found, verdict, len(shared), (len(sides[0]), len(sides[1])), one_seed, notes)


def _common_reference(pair: list[Run], texts: list[list[ScoredText]], notes: list[str]) -> Keyed:
    """One reference for both runs. Labels may have grown; the task must be the same."""
    labels = [_keyed((text.text, text.reference) for text in side) for side in texts]
    newer = int(pair[1].id > pair[0].id)
    shared = labels[0].keys() & labels[1].keys()
    if changed := sum(labels[0][key] != labels[1][key] for key in shared):
        rules = [run.settings.get("guidelines") for run in pair]
        types = [{span[2] for key in shared for span in side[key]} for side in labels]
        if rules[0] != rules[1] or types[0] != types[1]:
            raise InputError(
                f"runs {pair[0].id} and {pair[1].id} were scored under different boundary rules "
                "or types, and each reference favours its own run; name the labels with --gold"
            )
        notes.append(f"{changed} texts changed labels; both are scored on run {pair[newer].id}'s")
    return labels[newer]


def _repeats(history: History, run: Run, texts: list[ScoredText]) -> dict[int, list[ScoredText]]:
    """The run, and the latest run of the same system on the same texts for each other seed."""
    repeats, seeds = {run.id: texts}, {run.settings.get("seed")}
    wanted = Counter(text.text for text in texts)
    for other in reversed(history.runs()):
        if (
            other.score
            and other.settings.get("seed") not in seeds
            and _system(other) == _system(run)
        ):
            scored = history.texts(other.id)
            if Counter(text.text for text in scored) == wanted:
                repeats[other.id] = scored
                seeds.add(other.settings.get("seed"))
    return dict(sorted(repeats.items()))


def _system(run: Run) -> object:
    """Equal for runs that trained the same thing on the same data, whatever the seed."""
    if not (run.code_hash and run.corpus_hash and run.settings):
        return run.id
    # What `best` falls back to depends on the machine, so a cv's label is part of what it is.
    cv = run.kind == "cv" and (run.label, run.details.get("fold_count"))
    included = run.details.get("included")
    return cv, included, run.code_hash, run.corpus_hash, {**run.settings, "seed": None}


def _changes(first: Run, second: Run) -> Iterable[str]:
    for name, (old, new) in differences(first.settings, second.settings).items():
        yield f"{name} differs: {old} → {new}"
    if first.code_hash != second.code_hash:
        yield "the code differs"
    folds = [run.details.get("fold_count") for run in (first, second)]
    if first.corpus_hash != second.corpus_hash or folds[0] != folds[1]:
        yield "they were trained on different data, which is part of the difference"


def _unscored(run: Run) -> str:
    if run.kind == "codes":
        return "a run of `codes`, whose models `nerkit codes compare` compares"
    return f"a {run.kind} with no test corpus" if run.status == "finished" else run.status


def _labels(documents: Sequence[Document]) -> Keyed:
    read = [document for document in documents if document.annotations]
    return _keyed(zip((document.text for document in read), reference(read), strict=True))


def _keyed(pairs: Iterable[tuple[str, Spans]]) -> Keyed:
    copies: Counter[str] = Counter()
    keyed: Keyed = {}
    for text, spans in pairs:
        keyed[text, copies[text]] = spans
        copies[text] += 1
    return keyed
