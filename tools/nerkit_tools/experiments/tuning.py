"""Searching a tagger's settings by cross-validation, within a time limit."""

import json
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import optuna
from optuna.trial import TrialState

from nerkit.clock import Deadline
from nerkit.documents import Document
from nerkit.errors import InputError, UnavailableError
from nerkit.files import PathLike, replacing
from nerkit.settings import Settings
from nerkit.training import train
from nerkit_tools.experiments.folds import split
from nerkit_tools.experiments.progress import TimedBar, duration
from nerkit_tools.experiments.resuming import experiment_key
from nerkit_tools.experiments.search import ENDED, Search, trial_values
from nerkit_tools.experiments.settings_paths import flattened, with_values
from nerkit_tools.experiments.study import SPACES, Space, opened_study
from nerkit_tools.experiments.worker import Trainer, run_fold
from nerkit_tools.history import History
from nerkit_tools.history.hashes import value_hash
from nerkit_tools.parallel import parallel_map, worker_count

logger = logging.getLogger(__name__)
_PLANNED_TRIALS = 8  # whole ones; pruning fits in more
_SHORTEST_FOLD_MINUTES = 0.3


@dataclass(frozen=True)
class Tuning:
    """Scores are means over the folds. The best of many is flattered by luck: confirm it."""

    tagger: str
    values: dict[str, Any]  # the best trial's, by dotted name
    score: float
    starting_score: float  # of the settings that the search began with
    complete: int
    pruned: int
    fold_minutes: float

    @property
    def improved(self) -> bool:
        return self.score > self.starting_score


def tune(
    documents: Sequence[Document],
    settings: Settings | None = None,
    *,
    minutes: float = 30,
    fold_minutes: float | None = None,
    trials: int | None = None,
    folds: int = 3,
    history: History | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    space: Space | None = None,
    trainer: Trainer = train,
) -> Tuning:
    """Search for ``minutes``, or until ``trials`` more have ended. ``best`` tunes ``bilstm-crf``.

    With a ``history``, a later call on the same code, corpus and settings goes on from here.
    """
    deadline, settings = Deadline.after(60 * minutes), settings or Settings()
    tagger = "bilstm-crf" if settings.tagger == "best" else settings.tagger
    if not (space := space or SPACES.get(tagger)):
        raise InputError(f"{tagger} has no settings to tune; choose {' or '.join(SPACES)}")
    settings = settings.changed(tagger=tagger, minutes=fold_minutes)
    parts = split(documents, settings, folds, history)
    start = {name: flattened(settings.as_dict())[name] for name in space}
    # Writing the best values into the settings must not begin a new search.
    defaults = flattened(Settings().as_dict())
    fixed = settings.changed(**with_values({}, {name: defaults[name] for name in space}))
    key = value_hash([experiment_key(documents, fixed, parts), repr(space)])
    workers = worker_count(jobs, cluster)
    with (
        tempfile.TemporaryDirectory() as scratch,
        opened_study(
            (history or History(scratch)).folder / "tuning" / f"{key}.log", settings.seed
        ) as study,
    ):
        # Trials must share one time limit to be comparable, so the first call's stands.
        planned = max(_SHORTEST_FOLD_MINUTES, minutes * workers / (_PLANNED_TRIALS * len(parts)))
        each = study.user_attrs.get("fold_minutes") or fold_minutes or round(planned, 2)
        if each >= minutes:
            raise InputError(
                f"one training takes up to {each:g} minutes; give more --minutes than that, "
                "or a smaller --fold-minutes"
            )
        study.set_user_attr("fold_minutes", each)
        if not any(trial_values(trial) == start for trial in study.trials):
            study.enqueue_trial(start, user_attrs={"values": start})
        logger.info(
            "tuning %s for up to %s, %s a fold at most; %d trials are done already",
            tagger,
            duration(60 * minutes),
            duration(60 * each),
            len(study.get_trials(states=ENDED)),
        )
        spread = partial(parallel_map, run_fold, jobs=jobs, cluster=cluster)
        search = Search(study, space, settings.changed(minutes=each), parts, trainer, start)
        with TimedBar(1, 60 * minutes) as bar:
            bar.reach(0, "tuning")
            search.run(spread, workers, trials, deadline.earlier(60 * each))
        return _result(study, tagger, start)


def _result(study: optuna.Study, tagger: str, start: dict[str, Any]) -> Tuning:
    complete = study.get_trials(states=[TrialState.COMPLETE])
    starting = [trial.value for trial in complete if trial_values(trial) == start]
    if not starting or starting[0] is None:
        raise UnavailableError(
            "time ran out before the starting settings had done every fold; "
            "run the command again to go on"
        )
    pruned = len(study.get_trials(states=[TrialState.PRUNED]))
    values = trial_values(study.best_trial) if study.best_value > starting[0] else start
    figures = (study.best_value, starting[0], len(complete), pruned)
    return Tuning(tagger, values, *figures, study.user_attrs["fold_minutes"])


def write_settings(values: dict[str, Any], source: PathLike, target: PathLike) -> None:
    """Write the settings file ``source`` to ``target``, with only these values changed."""
    kept = {}
    if Path(source).exists():
        Settings.read(source)  # it may have been edited during the search
        kept = json.loads(Path(source).read_bytes())
    changed = with_values(kept, values)
    with replacing(target) as draft:
        draft.write_text(json.dumps(changed, ensure_ascii=False, indent=2) + "\n", "utf-8")
