"""Pack, check and keep a zip, and weigh it against the upload that it would replace."""

import logging
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from nerkit.documents import Document
from nerkit.errors import InputError, NerkitError
from nerkit.files import PathLike
from nerkit.settings import Settings
from nerkit.settings.profile import Profile
from nerkit_tools.bootstrap import Interval, paired
from nerkit_tools.grading.check import grade, record
from nerkit_tools.grading.exam import Exam
from nerkit_tools.grading.interpreter import choose_interpreter
from nerkit_tools.grading.verdict import Verdict
from nerkit_tools.history import History, ScoredText, Submission, corpus_hash, file_hash
from nerkit_tools.packing.folder import zip_settings
from nerkit_tools.packing.pack import pack
from nerkit_tools.submitting.uploads import find_submission, last_upload, refuse_when_spent

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    verdict: Verdict
    submission: Submission | None = None  # None unless the check passed
    gain: Interval | None = None  # over the last upload, on the same texts


def submit(
    train: Sequence[Document],
    test: Sequence[Document] | None = None,
    *,
    settings: Settings | None = None,
    ready_zip: PathLike | None = None,
    folder: PathLike = ".",
    include: Iterable[PathLike] = (),
    types: Iterable[str] | None = None,
    encoding: str | None = None,
    profile: Profile | None = None,
    embeddings: PathLike | None = None,
    python: PathLike | None = None,
    rerun: bool = True,
) -> Prepared:
    """Get a zip ready to upload: ``ready_zip``, or else one packed from ``folder``.

    ``profile`` may tighten the limits of the check. With ``rerun``, the last upload is graded
    again when the corpora have changed since, as the server would do. Nothing is sent anywhere.
    """
    settings, history = settings or zip_settings(folder), History(folder)
    profile = profile or settings.profile
    if profile.minutes > settings.profile.minutes or profile.memory_gb > settings.profile.memory_gb:
        raise InputError("a submission cannot be checked under looser limits than the contest's")
    refuse_when_spent(history, settings.profile)
    exam, interpreter = Exam.of(train, test), choose_interpreter(profile, python)
    with tempfile.TemporaryDirectory() as scratch:
        # A private copy, so that the zip that is kept is the one that was checked.
        path = Path(scratch, Path(ready_zip or "submission.zip").name)
        if ready_zip:
            shutil.copyfile(ready_zip, path)
        else:
            pack(path, settings, folder=folder, include=include, types=types, encoding=encoding)
        verdict = grade(path, exam, profile, interpreter, embeddings, history)
        record(verdict, exam, history, "submission" if verdict.ok else "check")
    if not verdict.ok:
        return Prepared(verdict)
    submission = find_submission(history, verdict.run)
    verdict.zip = submission.zip
    if (last := last_upload(history)) is None:
        return Prepared(verdict, submission)
    if last.zip_hash == submission.zip_hash:
        log.warning("this zip is the same as the last upload (run %d)", last.run.id)
        return Prepared(verdict, submission)
    earlier = history.texts(last.run.id)
    same_test = {each.text for each in earlier} == {each.text for each in verdict.texts}
    if not (same_test and last.run.corpus_hash == corpus_hash(exam.train)):
        if rerun:
            earlier = _regraded(last, exam, verdict, embeddings, history)
        else:
            log.warning("the last upload was checked on other corpora, so the comparison is rough")
    return Prepared(verdict, submission, _gain(last, earlier, verdict))


def _regraded(
    last: Submission, exam: Exam, like: Verdict, embeddings: PathLike | None, history: History
) -> list[ScoredText]:
    log.info("grading the last upload (run %d) on the same corpora", last.run.id)
    try:
        if file_hash(last.zip) != last.zip_hash:
            raise InputError(f"{last.zip} was changed after it was kept")
        verdict = grade(last.zip, exam, like.profile, like.interpreter, embeddings, history)
    except (NerkitError, OSError) as error:
        log.warning("%s", error)
        return []
    record(verdict, exam, history, "check")
    return verdict.texts


def _gain(last: Submission, earlier: list[ScoredText], verdict: Verdict) -> Interval | None:
    before = {each.text: each.predicted for each in earlier}
    shared = [each for each in verdict.texts if each.text in before]
    if not shared:
        log.warning("the last upload (run %d) has no score on these texts to compare", last.run.id)
        return None
    gain = paired(
        [each.reference for each in shared],
        [before[each.text] for each in shared],
        [each.predicted for each in shared],
        metric=verdict.profile.metric,
    ).score
    if gain.value < 0:
        log.warning(
            "this zip is %.1f points worse than the last upload (run %d)%s, and would replace it",
            -gain.value,
            last.run.id,
            "" if gain.excludes_zero else ", though that may be noise",
        )
    return gain
