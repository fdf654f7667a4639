"""One map for folds, trials and bulk tagging: in this process, on local cores or on Dask."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from nerkit.errors import InputError, UnavailableError
from nerkit.machine import thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")
_CONNECT_SECONDS = 10


def parallel_map(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    cluster: str | None = None,
) -> Iterator[Result]:
    """Yield ``function(item)`` for each item, in order, taking items only as workers need them.

    With one job and no cluster this is plain ``map``. Otherwise ``function`` and its item are
    pickled for each call, so make items chunks, and have workers load a model from its folder
    behind ``functools.cache``. ``jobs`` local processes split the cores between them, through
    ``OMP_NUM_THREADS``. ``cluster`` is a Dask scheduler's address; its workers need nerkit and
    any paths that ``function`` opens, and the calls of one that dies are made again elsewhere.
    """
    if jobs < 1:
        raise InputError(f"jobs must be 1 or more, got {jobs}")
    if jobs == 1 and cluster is None:
        yield from map(function, items)
        return
    import joblib
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    with contextlib.ExitStack() as stack:
        lost: tuple[type[BaseException], ...] = (TerminatedWorkerError,)
        options: dict[str, Any]
        if cluster is None:
            threads = max(1, thread_count() // jobs)
            options = {"backend": "loky", "n_jobs": jobs, "inner_max_num_threads": threads}
        else:
            options = {
                "backend": "dask",
                "n_jobs": -1,
                "client": stack.enter_context(_client(cluster)),
            }
            from distributed import KilledWorker

            lost = (KilledWorker,)
        with joblib.parallel_config(**options):
            pool = joblib.Parallel(return_as="generator", batch_size=1)
        # joblib would scatter a large argument to one Dask worker, and lose it with that worker.
        # It never scatters a tuple.
        calls = (joblib.delayed(_call)((function, item)) for item in items)
        try:
            yield from pool(calls)
        except lost as error:
            raise UnavailableError(
                "a worker process died, perhaps for lack of memory; try fewer jobs"
            ) from error


def worker_count(jobs: int = 1, cluster: str | None = None) -> int:
    """How many calls run at once."""
    if cluster is None:
        return jobs
    with _client(cluster) as client:
        return sum(client.nthreads().values())


def _call(task: tuple[Callable[[Item], Result], Item]) -> Result:
    function, item = task
    return function(item)


@contextlib.contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise UnavailableError("a cluster needs Dask: pip install 'dask[distributed]'") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"the Dask scheduler at {address} has no workers") from None
        yield client
