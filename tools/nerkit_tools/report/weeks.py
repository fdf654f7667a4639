"""The report's part on the history: scores across the weeks, and time and memory."""

import math
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from nerkit.settings.profile import Profile
from nerkit_tools.history import History, Run

_LISTED_RUNS = 12
_LABELLED_WEEKS = 8


class _Point(NamedTuple):
    when: datetime
    run: int
    series: str
    score: float


def chart(history: History) -> dict[str, Any] | None:
    """Scores in the order they came, placed as percentages of the chart's width and height."""
    points = [_Point(r.created, r.id, r.kind, r.score.value) for r in history.runs() if r.score]
    points += (
        _Point(entry.run.created, entry.run.id, "server", entry.server_score)
        for entry in history.submissions()
        if entry.server_score is not None
    )
    if not points:
        return None
    points.sort()
    runs = dict.fromkeys(point.run for point in points)
    x = {run: 100 * (at + 0.5) / len(runs) for at, run in enumerate(runs)}
    least, most = min(p.score for p in points), max(p.score for p in points)
    step = next(size for size in (1, 2, 5, 10, 25, most) if most - least <= 4 * size)
    low = step * math.floor(least / step)
    high = max(step * math.ceil(most / step), low + step)

    def y(score: float) -> float:
        return round(100 * (high - score) / (high - low), 2)

    series: dict[str, list[dict[str, Any]]] = {}
    weeks: dict[date, float] = {}
    for point in points:
        series.setdefault(point.series, []).append(
            {**point._asdict(), "x": round(x[point.run], 2), "y": y(point.score)}
        )
        monday = point.when.date() - timedelta(days=point.when.weekday())
        weeks.setdefault(monday, x[point.run] - 50 / len(runs))
    levels = [low + step * at for at in range(round((high - low) / step) + 1)]
    return {
        "series": series,
        "levels": [(level, y(level)) for level in levels],
        "weeks": list(weeks.items())[:: math.ceil(len(weeks) / _LABELLED_WEEKS)],
    }


def costs(history: History, shown: int | None, profile: Profile) -> list[dict[str, Any]]:
    """The last runs and the one shown, each against the limits that it ran under."""
    server = {entry.run.id: entry.server_score for entry in history.submissions()}
    # The contest's limits say nothing of a run of `codes`.
    runs = [r for r in reversed(history.runs()) if r.seconds is not None and r.kind != "codes"]
    return [
        {"run": run, "server": server.get(run.id), **_against_limits(run, profile)}
        for at, run in enumerate(runs)
        if at < _LISTED_RUNS or run.id == shown
    ]


def _against_limits(run: Run, profile: Profile) -> dict[str, Any]:
    own = {**vars(profile), **run.settings.get("profile", {})}
    limits = run.details.get("limits") or {
        "seconds": 60 * own["minutes"],
        "memory": 1e9 * own["memory_gb"],
    }
    # The grader trains once, so a cv is measured by its slowest fold.
    folds = [fold["seconds"] for fold in run.details.get("folds", {}).values()]
    return {
        "time": (max(folds, default=run.seconds or 0) / 60, limits["seconds"] / 60),
        "memory": run.peak_memory and (run.peak_memory / 1e9, limits["memory"] / 1e9),
    }
