"""Grade a zip as the contest would, and record the result."""

import json
import logging
import tempfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from nerkit import included
from nerkit.documents import Document, checked_span
from nerkit.errors import InputError
from nerkit.files import PathLike
from nerkit.settings import INCLUDE_FOLDER, SETTINGS_FILE
from nerkit.settings.profile import Profile
from nerkit.text.spans import Span
from nerkit_tools.grading.archive import file_names, opened, unpack
from nerkit_tools.grading.exam import Exam
from nerkit_tools.grading.interpreter import Interpreter, choose_interpreter
from nerkit_tools.grading.rules import DESCRIPTION, Problem, inspect_zip
from nerkit_tools.grading.trial import Trial, run_trial
from nerkit_tools.grading.verdict import Verdict
from nerkit_tools.history import History, corpus_hash, score_texts, scored_texts
from nerkit_tools.history.hashes import file_hash, value_hash
from nerkit_tools.history.records import Kind
from nerkit_tools.workspace import folder_settings

log = logging.getLogger(__name__)


def check(
    path: PathLike,
    train: Sequence[Document] | None = None,
    test: Sequence[Document] | None = None,
    *,
    profile: Profile | None = None,
    embeddings: PathLike | None = None,
    python: PathLike | None = None,
    history: History | None = None,
) -> Verdict:
    """Check a zip's form and, given a corpus, run it. This runs the zip's code: it is no sandbox.

    The limits are those of ``profile``, by default the working folder's, and never the zip's own.
    """
    if train is None and test is not None:
        raise InputError("a test corpus needs a training corpus too")
    profile, history = profile or folder_settings().profile, history or History()
    exam = None if train is None else Exam.of(train, test)
    interpreter = choose_interpreter(profile, python)
    verdict = grade(Path(path), exam, profile, interpreter, embeddings, history)
    record(verdict, exam, history, "check")
    return verdict


def grade(
    path: Path,
    exam: Exam | None,
    profile: Profile,
    interpreter: Interpreter,
    embeddings: PathLike | None,
    history: History,
) -> Verdict:
    found = inspect_zip(path, profile, interpreter)
    size = path.stat().st_size
    verdict = Verdict(path, size, profile, interpreter, found.problems, found.warnings)
    if exam is None or verdict.problems:
        return verdict
    with tempfile.TemporaryDirectory(prefix="nerkit-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "zip")
        unpack(path, folder)
        included.refuse_seen(folder / INCLUDE_FOLDER, [document.text for document in exam.test])
        _link(embeddings, folder)
        verdict.log = _new_log(history)
        log.info("running %r; its output goes to %s", path.name, verdict.log)
        _judge(run_trial(folder, exam, interpreter.path, profile, verdict.log), exam, verdict)
    return verdict


def _link(embeddings: PathLike | None, folder: Path) -> None:
    if embeddings is not None:
        source = Path(embeddings).absolute()
        for entry in source.iterdir() if source.is_dir() else [source]:
            if not (folder / entry.name).exists():
                (folder / entry.name).symlink_to(entry)


def _new_log(history: History) -> Path:
    history.folder.mkdir(mode=0o700, exist_ok=True)
    (logs := history.folder / "logs").mkdir(exist_ok=True)
    stamp = f"{datetime.now():%Y%m%d-%H%M%S}-"
    with tempfile.NamedTemporaryFile(prefix=stamp, suffix=".log", dir=logs, delete=False) as file:
        return Path(file.name)


def _judge(trial: Trial, exam: Exam, verdict: Verdict) -> None:
    verdict.phases, verdict.peak_memory = trial.phases, trial.peak_memory
    verdict.network = (
        "none (a Linux network namespace)"
        if trial.isolated
        else "only Python's own sockets were blocked: this system grants no network namespace"
    )
    if trial.leftovers:
        verdict.warnings.append(
            f"the solution left processes running ({trial.leftovers}); they were stopped, "
            "but the grader might wait for them"
        )
    if trial.problem:
        verdict.problems.append(trial.problem)
        return
    verdict.tagger, verdict.encoder, verdict.vectors = (
        str(trial.summary[key]) if trial.summary.get(key) else None
        for key in ("tagger", "encoder", "vectors")
    )
    verdict.fallbacks = [str(reason) for reason in trial.summary.get("fallbacks") or ()]
    if foreign := exam.training_types - set(verdict.profile.types):
        verdict.warnings.append(
            f"the corpus has types that the profile lacks ({', '.join(sorted(foreign))}); "
            "they are scored too, unless --types leaves them out"
        )
    try:
        predicted = _checked_spans(trial, exam, {*verdict.profile.types, *foreign})
    except InputError as error:
        verdict.problems.append(Problem("output", str(error)))
        return
    verdict.texts = scored_texts(exam.test, exam.gold, predicted)
    verdict.score = score_texts(verdict.texts, verdict.profile.metric)


def _checked_spans(trial: Trial, exam: Exam, types: set[str]) -> list[list[Span]]:
    predicted = []
    for number, (document, found) in enumerate(zip(exam.test, trial.predicted, strict=True), 1):
        spans = [checked_span(span, document.text, f"text {number}") for span in found]
        predicted.append([span for span in spans if document.covers(span.type)])
        if unknown := {kind for *_, kind in found} - types:
            expected = ", ".join(sorted(types))
            raise InputError(f"text {number}: the type {min(unknown)!r:.40} is none of {expected}")
    return predicted


def record(verdict: Verdict, exam: Exam | None, history: History, kind: Kind) -> None:
    """Put the verdict in the history; a submission's zip is kept with it."""
    settings, code = _identity(verdict)
    details = {key: value for key, value in verdict.as_dict().items() if key != "types"}
    verdict.run = history.record(
        kind,
        label=f"{verdict.zip.name} ({verdict.tagger})" if verdict.tagger else verdict.zip.name,
        status="failed" if verdict.problems else "finished",
        settings=settings,
        code_hash=code,
        corpus_hash=corpus_hash(exam.train) if exam else "",
        score=verdict.score,
        seconds=verdict.seconds,
        peak_memory=verdict.peak_memory,
        details=details,
        texts=verdict.texts,
        keep_zip=verdict.zip if kind == "submission" else None,
    ).id


def _identity(verdict: Verdict) -> tuple[dict[str, object], str]:
    """A zip's settings and the hash of all else in it, so that seeds of one system pair up."""
    try:
        with opened(verdict.zip) as archive:
            files = file_names(archive)
            settings = json.loads(archive.read(files.pop(SETTINGS_FILE.as_posix())))
            limits = {"minutes": verdict.profile.minutes, "memory_gb": verdict.profile.memory_gb}
            settings["profile"].update(limits)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}, file_hash(verdict.zip)[:16]
    files.pop(DESCRIPTION, None)
    return settings, value_hash({name: [each.CRC, each.file_size] for name, each in files.items()})
