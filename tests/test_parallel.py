import functools
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

import toy_trainers
from nerkit.errors import UnavailableError
from nerkit.settings import Settings
from nerkit_tools.experiments.cv import cross_validate
from nerkit_tools.experiments.tuning import tune
from nerkit_tools.parallel import parallel_map
from nerkit_tools.sample import sample_gold

GOLD = sample_gold()
DICTIONARY = Settings(tagger="dictionary")


@pytest.mark.filterwarnings("ignore:.*tasks:UserWarning")
@pytest.mark.parametrize("jobs", [1, 2])
def test_the_map_is_lazy_and_keeps_order(jobs):
    results = parallel_map(abs, itertools.count(0, -1), jobs=jobs)
    assert list(itertools.islice(results, 20)) == list(range(20))
    results.close()


def test_workers_split_the_cores(monkeypatch):
    monkeypatch.setattr("nerkit_tools.parallel.thread_count", lambda: 6)
    assert set(parallel_map(toy_trainers.threads, range(2), jobs=2)) == {"3"}


def test_local_workers_give_the_same_folds():
    assert cross_validate(GOLD, DICTIONARY, jobs=2).texts == cross_validate(GOLD, DICTIONARY).texts


def test_a_killed_local_worker_is_one_clear_error(tmp_path):
    trainer = functools.partial(toy_trainers.dies_once, tmp_path / "victim")
    with pytest.raises(UnavailableError, match="worker process died"):
        cross_validate(GOLD, DICTIONARY, jobs=2, trainer=trainer)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two worker processes on loopback, which nothing restarts."""
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", protocol="tcp", **quiet) as own:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", own.scheduler_address]
        command += "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard".split()
        command += ["--dashboard-address", "127.0.0.1:0", "--local-directory", str(tmp_path)]
        variables = {**os.environ, "PYTHONPATH": str(Path(toy_trainers.__file__).parent)}
        workers = [subprocess.Popen(command, env=variables) for _ in range(2)]
        try:
            own.wait_for_workers(2, timeout=120)
            yield own.scheduler_address, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_tunes_and_survives_the_loss_of_a_worker(cluster, tmp_path):
    address, workers = cluster
    result = tune(GOLD, trials=3, cluster=address, trainer=toy_trainers.best_at_half_dropout)
    assert result.complete == 3
    trainer = functools.partial(toy_trainers.dies_once, tmp_path / "victim")
    spread = cross_validate(GOLD, DICTIONARY, cluster=address, trainer=trainer)
    assert spread.texts == cross_validate(GOLD, DICTIONARY).texts
    killed = [worker.pid for worker in workers if worker.poll() is not None]
    assert killed == [int((tmp_path / "victim").read_text())]
