"""What the benchmark of commands runs. ``command_inputs`` makes the files that they read."""

from typing import NamedTuple

SIZES = {"small": 40, "contest": 750, "large": 7500}  # in texts
STREAMING_SIZES = (10_000, 100_000)
UNTIMED = ("download", "grader-env")  # their time is the network's
_SMALL, _CONTEST = SIZES["small"], SIZES["contest"]
_DICTIONARY = "--tagger dictionary"
_TAG = "nerkit_tools.corpora.tagging:tag_files"
_SCORE = "nerkit_tools.corpora.scoring:score_files"


class Case(NamedTuple):
    arguments: str
    function: str = ""  # the one that the command calls
    after: str | None = None  # the case whose output it reads
    most_texts: int | None = None  # in a run of all the cases, which has to stay short


CASES = {
    "help": Case("--help", most_texts=_SMALL),
    "sample": Case("sample -o sample.json", "nerkit_tools.sample:sample_corpus", most_texts=_SMALL),
    "convert": Case("convert gold.json -o gold.jsonl", "nerkit_tools.corpora.converting:convert"),
    "merge": Case(
        "merge annotators.json -o merged.json", "nerkit_tools.corpora.merging:merge_corpus"
    ),
    "agreement": Case(
        "agreement annotators.json", "nerkit.annotators.agreement:agreement", most_texts=_CONTEST
    ),
    "train": Case(f"train gold.json -o model {_DICTIONARY}", "nerkit.training:train"),
    "tag": Case("tag model texts.jsonl -o predicted.json", _TAG, "train"),
    "tag bilstm-crf": Case("tag ../bilstm texts.jsonl -o neural.json", _TAG),
    "score": Case("score gold.json predicted.json", _SCORE, "tag"),
    "score annotators": Case("score annotators.json predicted.json", _SCORE, "tag", _CONTEST),
    "cv": Case(f"cv gold.json {_DICTIONARY}", "nerkit_tools.experiments.cv:cross_validate"),
    "runs": Case("runs 1 -o run.json", "nerkit_tools.history.export:export_predictions", "cv"),
    "compare": Case("compare 1 1", "nerkit_tools.experiments.comparison:compare_runs", "cv"),
    "report": Case("report 1", "nerkit_tools.report:write_report", "cv"),
    "tune": Case(
        "tune gold.json --settings brief.json --trials 1 --folds 2",
        "nerkit_tools.experiments.tuning:tune",
        most_texts=_SMALL,
    ),
    "pack": Case(
        f"pack -o zips/entry.zip {_DICTIONARY}", "nerkit_tools.packing.pack:pack", most_texts=_SMALL
    ),
    "check": Case(
        "check zips/entry.zip --train gold.json", "nerkit_tools.grading.check:check", "pack"
    ),
    "submit": Case(
        f"submit --train gold.json {_DICTIONARY}",
        "nerkit_tools.submitting.submit:submit",
        most_texts=_CONTEST,
    ),
    "leaderboard": Case(
        "leaderboard zips --train gold.json --baselines none",
        "nerkit_tools.leaderboard:leaderboard",
        "pack",
        _CONTEST,
    ),
    "anonymize": Case(
        "anonymize model texts -o hidden --key key.json",
        "nerkit_tools.anonymizing.files:anonymize_files",
        "train",
        _CONTEST,
    ),
    "restore": Case(
        "restore key.json hidden -o restored",
        "nerkit_tools.anonymizing.key:restore",
        "anonymize",
        _CONTEST,
    ),
    "names group": Case(
        "names group people.jsonl -o grouped.jsonl",
        "nerkit_tools.names.grouper:Grouper.group",
        most_texts=_CONTEST,
    ),
    "names fit": Case(
        "names fit people.jsonl -o grouper",
        "nerkit_tools.names.grouper:Grouper.fitted",
        most_texts=_CONTEST,
    ),
    "names score": Case(
        "names score people.jsonl grouped.jsonl",
        "nerkit_tools.names.scoring:score_files",
        "names group",
        _CONTEST,
    ),
    "names train": Case(
        "names train people.jsonl -o siamese --minutes 0.1",
        "nerkit_tools.names.grouper:train_siamese",
        most_texts=_SMALL,
    ),
    "codes sample": Case(
        "codes sample -o laws", "nerkit_tools.coding.sample:write_sample", most_texts=_SMALL
    ),
    "codes train": Case(
        "codes train texts --labels codes.tsv --model linear -o coder",
        "nerkit_tools.coding.training:train_files",
        most_texts=_CONTEST,
    ),
    "codes predict": Case(
        "codes predict coder texts -o ranked.tsv",
        "nerkit_tools.coding.predicting:predict_files",
        "codes train",
        _CONTEST,
    ),
    "codes score": Case(
        "codes score codes.tsv ranked.tsv",
        "nerkit_tools.coding.scoring:score_files",
        "codes predict",
        _CONTEST,
    ),
    "codes compare": Case(
        "codes compare texts --labels codes.tsv --model linear --strategy one-vs-rest",
        "nerkit_tools.coding.comparing:compare_files",
        most_texts=_CONTEST,
    ),
    # These two come last, since they make the folder a contest folder.
    "init": Case("init", "nerkit_tools.packing.folder:init", most_texts=_SMALL),
    "include": Case("include gold.json", "nerkit_tools.packing.including:include", "init"),
}

# Each reads what the one before wrote, so every format is both an input and an output.
STREAMING = {
    "jsonl to contest": Case("tag ../dictionary short.jsonl -o a.json", _TAG),
    "contest to conll": Case("tag ../dictionary a.json -o b.conll", _TAG, "jsonl to contest"),
    "conll to label-studio": Case(
        "tag ../dictionary b.conll -o c.json --to label-studio", _TAG, "contest to conll"
    ),
    "label-studio to brat": Case("tag ../dictionary c.json -o d", _TAG, "conll to label-studio"),
    "brat to jsonl": Case("tag ../dictionary d -o e.jsonl", _TAG, "label-studio to brat"),
}
