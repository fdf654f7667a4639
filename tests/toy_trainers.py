"""Instant stand-ins for training, importable by worker processes."""

import os
import random
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from nerkit.model import Model, Summary
from nerkit.text.spans import Entity
from nerkit.training import train
from nerkit_tools.sample import sample_gold


@dataclass
class ForgetfulOracle:
    """Knows the sample's answers, and gives each with a fixed chance."""

    recall: float
    name = "bilstm-crf"

    def predict(self, texts):
        gold = {document.text: sorted(document.annotations["gold"]) for document in sample_gold()}
        return [
            [Entity(*s, 1.0) for s in gold[t] if random.Random(f"{t}{s}").random() < self.recall]
            for t in texts
        ]


def best_at_half_dropout(documents, settings):
    recall = 1 - abs(settings.bilstm.dropout - 0.5)
    return Model(ForgetfulOracle(recall), settings, Summary("bilstm-crf"))


def dies_once(marker, documents, settings):
    """The first process to get here leaves its id in ``marker`` and is killed."""
    try:
        with Path(marker).open("x") as file:
            file.write(str(os.getpid()))
    except FileExistsError:
        return train(documents, settings)
    time.sleep(0.3)
    return os.kill(os.getpid(), signal.SIGKILL)


def threads(_):
    return os.environ["OMP_NUM_THREADS"]
