"""What the local grader says of a zip."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nerkit.scoring import Score
from nerkit.settings.profile import Profile
from nerkit_tools.grading.interpreter import Interpreter
from nerkit_tools.grading.rules import Problem
from nerkit_tools.history import ScoredText


@dataclass
class Verdict:
    zip: Path
    size: int
    profile: Profile  # with the limits that were applied
    interpreter: Interpreter
    problems: list[Problem]
    warnings: list[str]
    # The rest is known only of a zip that was run.
    phases: dict[str, float] = field(default_factory=dict)
    peak_memory: int | None = None
    network: str | None = None
    log: Path | None = None
    tagger: str | None = None
    encoder: str | None = None
    vectors: str | None = None
    fallbacks: list[str] = field(default_factory=list)
    score: Score | None = None
    texts: list[ScoredText] = field(default_factory=list)
    run: int | None = None  # its number in the history

    @property
    def status(self) -> str:
        if self.problems:
            return "failed"
        if self.fallbacks:
            return "not verified"
        return "passed" if self.score else "static checks passed"

    @property
    def ok(self) -> bool:
        return not self.problems and not self.fallbacks

    @property
    def seconds(self) -> float | None:
        return sum(self.phases.values()) if self.phases else None

    def headroom(self) -> dict[str, float]:
        """The percentage of each measured limit that is left."""
        shares = {"size": self.size / (1e6 * self.profile.zip_mb)}
        if self.peak_memory is not None:
            shares["time"] = (self.seconds or 0) / (60 * self.profile.minutes)
            shares["memory"] = self.peak_memory / (1e9 * self.profile.memory_gb)
        return {name: 100 * (1 - share) for name, share in shares.items()}

    def as_dict(self) -> dict[str, Any]:
        plain = ("size", "warnings", "seconds", "phases", "peak_memory", "network", "run")
        method = ("tagger", "encoder", "vectors", "fallbacks")
        return {
            "verdict": self.status,
            "zip": str(self.zip),
            "problems": [problem._asdict() for problem in self.problems],
            **(self.score.as_dict() if self.score else {"score": None}),
            **{name: getattr(self, name) for name in (*plain, *method)},
            "limits": {
                "size": 1e6 * self.profile.zip_mb,
                "seconds": 60 * self.profile.minutes,
                "memory": 1e9 * self.profile.memory_gb,
            },
            "headroom": self.headroom(),
            "python": str(self.interpreter.path),
            "other_versions": list(self.interpreter.differences),
            "log": self.log and str(self.log),
        }
