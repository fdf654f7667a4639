"""The grader's entry point. Settings are in resources/settings.json."""

import time
from pathlib import Path

from nerkit.contest import ContestSolution

_STARTED = time.monotonic()


class Solution(ContestSolution):
    def __init__(self) -> None:
        super().__init__(Path(__file__).resolve().parent, _STARTED)
