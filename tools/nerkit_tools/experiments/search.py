"""Running trials fold by fold, and pruning the weak ones."""

import logging
import statistics
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import optuna
from optuna.trial import TrialState

from nerkit.clock import Deadline
from nerkit.errors import UnavailableError
from nerkit.settings import Settings
from nerkit_tools.experiments.folds import Fold
from nerkit_tools.experiments.settings_paths import with_values
from nerkit_tools.experiments.study import Space
from nerkit_tools.experiments.worker import FoldJob, FoldOutcome, Trainer
from nerkit_tools.history import score_texts

logger = logging.getLogger(__name__)
ENDED = (TrialState.COMPLETE, TrialState.PRUNED)


@dataclass(frozen=True)
class Search:
    study: optuna.Study
    space: Space
    settings: Settings
    folds: list[Fold]
    trainer: Trainer
    start: dict[str, Any]

    def run(
        self,
        spread: Callable[[Iterable[FoldJob]], Iterator[FoldOutcome]],
        workers: int,
        trials: int | None,
        last_start: Deadline,
    ) -> None:
        """Each round, every live trial does its next fold; pruned ones make room for new ones."""
        live: list[optuna.Trial] = []
        begun = 0
        while last_start.left > 0:
            while len(live) < workers and (trials is None or begun < trials):
                live.append(self._next_trial())
                begun += 1
            if not live:
                return
            outcomes = spread([self._job(trial) for trial in live])
            live = [
                t for outcome, t in zip(outcomes, live, strict=True) if self._goes_on(t, outcome)
            ]

    def _next_trial(self) -> optuna.Trial:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the user's own values may lie outside the space
            trial = self.study.ask(dict(self.space))
        if "values" not in trial.user_attrs:
            rounded = {name: _rounded(value) for name, value in trial.params.items()}
            trial.set_user_attr("values", rounded)
        return trial

    def _job(self, trial: optuna.Trial) -> FoldJob:
        settings = self.settings.changed(**with_values({}, trial_values(trial)))
        return FoldJob(self.folds[len(trial.user_attrs.get("scores", ()))], settings, self.trainer)

    def _goes_on(self, trial: optuna.Trial, outcome: FoldOutcome) -> bool:
        if (ran := outcome.figures["summary"]["tagger"]) != self.settings.tagger:
            raise UnavailableError(
                f"{ran} ran in place of {self.settings.tagger}, so none is tuned"
            )
        score = score_texts(outcome.texts, self.settings.profile.metric).value
        scores = [*trial.user_attrs.get("scores", ()), score]
        mean, complete = statistics.mean(scores), len(scores) == len(self.folds)
        if not complete:
            trial.set_user_attr("scores", scores)
            trial.report(mean, len(scores))
            # The starting settings are the yardstick, so they always do every fold.
            if trial_values(trial) == self.start or not trial.should_prune():
                return True
        self.study.tell(trial, mean if complete else None, ENDED[not complete])
        values = ", ".join(f"{name} {value}" for name, value in trial_values(trial).items())
        pruned = "" if complete else f", pruned after fold {len(scores)}"
        logger.info("trial %d: %.1f%s (%s)", trial.number + 1, mean, pruned, values)
        return False


def trial_values(trial: optuna.trial.BaseTrial) -> dict[str, Any]:
    return trial.user_attrs.get("values", {})


def _rounded(value: Any) -> Any:
    return float(f"{value:.3g}") if isinstance(value, float) else value
