"""Workers as Ray actors. Each loads the models once and writes to the shared run folder."""

import logging
import os
import pickle
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from dxgraph.core.case import Case
from dxgraph.core.errors import MissingExtraError, SetupError
from dxgraph.core.result import Result
from dxgraph.runs.local import ONE_HEAP
from dxgraph.runs.scheduler import WorkerLostError

try:
    import ray
except ImportError:
    raise MissingExtraError("ray", "--ray") from None


@contextmanager
def connected(address: str) -> Iterator[int]:
    """Connect, and yield the cluster's number of CPUs. A connection that the caller has is used and left open."""
    ours = not ray.is_initialized()
    if ours:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            ray.init(address=address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ValueError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise SetupError(f"Cannot reach the Ray cluster at {address}: {cause}") from error
    try:
        yield int(ray.cluster_resources().get("CPU", 0))
    finally:
        if ours:
            ray.shutdown()


class _Actor:
    def set_up(self, assignment: bytes, directory: Path) -> None:
        with suppress(OSError):  # for settings that name a relative path
            os.chdir(directory)
        self._assignment = pickle.loads(assignment)
        self._assignment.set_up()

    def run(self, case: Case) -> Result:
        return self._assignment.run(case)


class RayWorker:
    def __init__(self, assignment: bytes, threads: int) -> None:
        self._assignment = assignment
        options = {"num_cpus": threads, "scheduling_strategy": "SPREAD", "runtime_env": {"env_vars": ONE_HEAP}}
        self._actor = ray.remote(**options)(_Actor).remote()

    def start(self) -> Future[Any]:
        return _watch(self._actor.set_up.remote(self._assignment, Path.cwd()))

    def submit(self, case: Case) -> Future[Any]:
        return _watch(self._actor.run.remote(case))

    def kill(self) -> None:
        ray.kill(self._actor)


def _watch(reference: Any) -> Future[Any]:
    """The reply, with Ray's errors turned into the scheduler's."""
    future: Future[Any] = Future()

    def settle(reply: Future[Any]) -> None:
        error = reply.exception()
        if error is None:
            future.set_result(reply.result())
        elif isinstance(error, ray.exceptions.RayTaskError):
            known = isinstance(error.cause, SetupError | OSError)
            future.set_exception(error.cause if known else SetupError(f"A Ray worker failed: {error.cause!r}"))
        else:
            future.set_exception(WorkerLostError(f"Ray reported {type(error).__name__}"))

    reference.future().add_done_callback(settle)
    return future
