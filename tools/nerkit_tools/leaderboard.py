"""Grade a folder of zips under the same limits, beside the two baselines, and rank them."""

import logging
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nerkit.documents import Document
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.settings import Settings
from nerkit.settings.profile import Profile
from nerkit_tools.bootstrap import Interval, intervals, paired
from nerkit_tools.grading.check import grade, record
from nerkit_tools.grading.exam import Exam
from nerkit_tools.grading.interpreter import choose_interpreter
from nerkit_tools.grading.verdict import Verdict
from nerkit_tools.history import History
from nerkit_tools.html import write_page
from nerkit_tools.packing.pack import pack
from nerkit_tools.workspace import folder_settings

log = logging.getLogger(__name__)
BASELINES = ("dictionary", "bilstm-crf")


@dataclass
class Entry:
    name: str
    status: str
    note: str
    verdict: Verdict | None = None  # None if it could not be graded at all
    rank: int | None = None
    score: Interval | None = None
    behind: Interval | None = None  # the leader's score minus this one's, paired over texts
    types: dict[str, float] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        check = self.verdict.as_dict() if self.verdict else {}
        return {
            **{name: getattr(self, name) for name in ("rank", "name", "status", "note", "types")},
            "score": self.score and self.score._asdict(),
            "behind": self.behind and self.behind._asdict(),
            **{name: check.get(name) for name in ("seconds", "peak_memory", "log", "run")},
        }


@dataclass(frozen=True)
class Leaderboard:
    entries: list[Entry]  # best first, then those without a score
    conditions: str

    def as_dict(self) -> dict[str, Any]:
        return {"conditions": self.conditions, "entries": [e.as_dict() for e in self.entries]}

    def write_html(self, path: PathLike) -> None:
        types = sorted({kind for entry in self.entries for kind in entry.types})
        write_page(path, "leaderboard.html", title="Leaderboard", types=types, **self.as_dict())


def leaderboard(
    folder: PathLike,
    train: Sequence[Document],
    test: Sequence[Document] | None = None,
    *,
    profile: Profile | None = None,
    embeddings: PathLike | None = None,
    python: PathLike | None = None,
    baselines: Iterable[str] = BASELINES,
    history: History | None = None,
) -> Leaderboard:
    """The zips run one at a time, so that none slows another. This runs their code: no sandbox."""
    profile, history = profile or folder_settings().profile, history or History()
    zips = {
        path.name: path
        for path in sorted(Path(folder).iterdir())
        if path.suffix.lower() == ".zip" and not path.name.startswith(".")
    }
    if not zips:
        raise InputError(f"{folder} holds no .zip files")
    exam, interpreter = Exam.of(train, test), choose_interpreter(profile, python)
    plain = Settings(profile=profile).changed(merge={"method": "majority"})
    taggers = {f"baseline: {tagger}": tagger for tagger in baselines}
    entries = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, name in enumerate([*zips, *taggers], 1):
            log.info("%d of %d: %r", number, len(zips) + len(taggers), name)
            try:
                path = zips.get(name) or _baseline(plain.changed(tagger=taggers[name]), scratch)
                verdict = grade(path, exam, profile, interpreter, embeddings, history)
            except Exception as error:  # whatever one zip causes, the others keep their places
                entries.append(Entry(name, "failed", str(error) or repr(error)))
                continue
            record(verdict, exam, history, "check")
            notes = [": ".join(problem) for problem in verdict.problems] + verdict.fallbacks
            entries.append(Entry(name, verdict.status, "; ".join(notes), verdict))
    versions = (
        "other versions than the grader's" if interpreter.differences else "the grader's versions"
    )
    return Leaderboard(
        _ranked(entries, exam, profile.metric),
        f"{profile.metric.title()} F1 on {len(exam.test)} texts after training on "
        f"{len(exam.train)}, within {profile.minutes:g} minutes and {profile.memory_gb:g} GB, on "
        f"{versions}. Intervals are 95% and allow for the choice of texts, not for training seeds.",
    )


def _baseline(settings: Settings, scratch: str) -> Path:
    return pack(Path(scratch, f"baseline-{settings.tagger}.zip"), settings, folder=scratch)


def _ranked(entries: list[Entry], exam: Exam, metric: str) -> list[Entry]:
    scored = []
    for entry in entries:
        if entry.verdict and (score := entry.verdict.score):
            predicted = [text.predicted for text in entry.verdict.texts]
            entry.score = intervals(exam.gold, predicted, metric=metric).score
            entry.types = {kind: counts.f1 for kind, counts in score.types.items()}
            scored.append((score.value, predicted, entry))
    scored.sort(key=lambda row: -row[0])
    for value, predicted, entry in scored:
        entry.rank = 1 + sum(other > value for other, *_ in scored)
        if entry is not scored[0][2]:
            entry.behind = paired(exam.gold, predicted, scored[0][1], metric=metric).score
    return [entry for *_, entry in scored] + [entry for entry in entries if entry.rank is None]
