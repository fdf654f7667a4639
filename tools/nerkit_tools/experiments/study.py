"""The stored Optuna study behind ``tune``, and the settings that it searches."""

import contextlib
import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

import filelock
import optuna
from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
from optuna.storages.journal import JournalFileBackend, JournalStorage
from optuna.trial import TrialState

from nerkit.errors import InputError, UnavailableError

Space = Mapping[str, BaseDistribution]  # by dotted name, such as "bilstm.hidden"
# Epochs are left out: the clock and early stopping decide them, and trials are short.
SPACES: dict[str, Space] = {
    "bilstm-crf": {
        "bilstm.hidden": IntDistribution(48, 256, log=True),
        "bilstm.dropout": FloatDistribution(0.0, 0.6),
        "bilstm.learning_rate": FloatDistribution(5e-4, 2e-2, log=True),
    },
    "transformer": {"transformer.learning_rate": FloatDistribution(1e-5, 5e-4, log=True)},
}
FORMAT_VERSION = 1
_STARTUP_TRIALS = 3


class _AlreadyLocked:
    """Optuna's own lock file would outlive a killed search and stall the next one."""

    def acquire(self) -> bool:
        return True

    def release(self) -> None:
        pass


@contextlib.contextmanager
def opened_study(path: Path, seed: int) -> Iterator[optuna.Study]:
    """The study in this file, held by one process at a time, with interrupted trials requeued."""
    optuna.logging.set_verbosity(logging.ERROR)
    try:
        claim = filelock.FileLock(path.with_suffix(".lock")).acquire(blocking=False)
    except filelock.Timeout:
        raise UnavailableError("the same search is already running in this folder") from None
    with claim:
        study = _load(path)
        for trial in study.get_trials(states=[TrialState.RUNNING]):
            study.enqueue_trial(trial.params, user_attrs=trial.user_attrs)
            study.tell(trial.number, state=TrialState.FAIL)
        # A resumed search must not draw the same settings again.
        study.sampler = optuna.samplers.TPESampler(
            seed=seed + len(study.trials), n_startup_trials=2 * _STARTUP_TRIALS
        )
        yield study


def _load(path: Path) -> optuna.Study:
    if path.exists():
        with path.open("r+b") as journal:  # a kill can leave half a line
            journal.truncate(journal.read().rfind(b"\n") + 1)
    try:
        study = optuna.create_study(
            storage=JournalStorage(JournalFileBackend(str(path), _AlreadyLocked())),  # type: ignore[arg-type]
            study_name="nerkit",
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=_STARTUP_TRIALS),
            load_if_exists=True,
        )
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: the search is damaged ({error}); delete it to start anew"
        ) from None
    if "format" not in study.user_attrs:
        study.set_user_attr("format", FORMAT_VERSION)
    if study.user_attrs["format"] > FORMAT_VERSION:
        raise InputError(f"{path}: the search has a newer format than this release reads")
    return study
