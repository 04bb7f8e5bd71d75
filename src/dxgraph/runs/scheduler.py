"""Keeping workers busy, one case each, and replacing those that die or hang."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any, Protocol

from dxgraph.core.case import Case
from dxgraph.core.errors import SetupError
from dxgraph.core.result import Result

ATTEMPTS = 3
START_SECONDS = 600.0
LONGEST_WAIT_SECONDS = 1.0  # some systems deliver Ctrl-C only between waits

logger = logging.getLogger(__name__)


class WorkerLostError(Exception):
    """A worker's process or node is gone. The message says how."""


class WorkerKilledError(WorkerLostError):
    """The system ended a worker, as it does when memory runs out."""


class Worker(Protocol):
    def start(self) -> Future[Any]: ...
    def submit(self, case: Case) -> Future[Any]: ...
    def kill(self) -> None: ...


@dataclass(frozen=True)
class _Activity:
    """What a worker is doing: a case, or starting up."""

    worker: Worker
    case: Case | None = None
    attempt: int = 1
    deadline: float = math.inf


class Scheduler:
    def __init__(
        self, spawn_worker: Callable[[], Worker], count: int, timeout: float | None, fail: Callable[[Case, str], Result]
    ) -> None:
        self._spawn_worker, self._count, self._timeout, self._fail = spawn_worker, count, timeout or math.inf, fail
        self._busy: dict[Future[Any], _Activity] = {}
        self._idle: list[Worker] = []
        self._waiting: deque[tuple[Case, int]] = deque()
        self._failed_starts = 0

    def run(self, cases: Iterator[Case]) -> Generator[Result, None, None]:
        """Yield one result for each case, as they finish."""
        last_active = time.monotonic()
        try:
            self._dispatch(cases)
            while self._waiting or self._has_running_case():
                if self._has_running_case():
                    last_active = time.monotonic()
                elif time.monotonic() - last_active > START_SECONDS:
                    raise SetupError(f"No worker became available in {START_SECONDS:g} s.")
                soonest = min(activity.deadline for activity in self._busy.values()) - time.monotonic()
                wait(self._busy, min(max(soonest, 0), LONGEST_WAIT_SECONDS), FIRST_COMPLETED)
                for future, activity in list(self._busy.items()):
                    if future.done() or time.monotonic() >= activity.deadline:
                        result = self._collect(future, activity)
                        self._dispatch(cases)  # first, so that the worker need not wait for the disk
                        if result:
                            yield result
        finally:
            for worker in (*self._idle, *(activity.worker for activity in self._busy.values())):
                worker.kill()

    def _has_running_case(self) -> bool:
        return any(activity.case for activity in self._busy.values())

    def _dispatch(self, cases: Iterator[Case]) -> None:
        while True:
            if not self._waiting and (fresh := next(cases, None)):
                self._waiting.append((fresh, 1))
            if not (self._waiting and self._idle):
                break
            (case, attempt), worker = self._waiting.popleft(), self._idle.pop()
            self._busy[worker.submit(case)] = _Activity(worker, case, attempt, time.monotonic() + self._timeout)
        # A starting worker holds no case: on a cluster that has shrunk, it may never get a place.
        while self._waiting and len(self._busy) < self._count:
            worker = self._spawn_worker()
            self._busy[worker.start()] = _Activity(worker)

    def _collect(self, future: Future[Any], activity: _Activity) -> Result | None:
        done = future.done()
        error = future.exception() if done else None
        if error and not isinstance(error, WorkerLostError):
            raise error
        del self._busy[future]
        if done and not error:
            self._idle.append(activity.worker)
            self._failed_starts = 0
            return future.result() if activity.case else None
        activity.worker.kill()
        if isinstance(error, WorkerKilledError) and self._count > 1:
            self._count -= 1
            logger.warning("A worker was killed, perhaps for lack of memory. Going on with %d.", self._count)
        if activity.case is None:
            self._failed_starts += 1
            if self._failed_starts >= ATTEMPTS * self._count:
                raise SetupError(f"Workers cannot start: {error}.")
            return None
        if not done:
            return self._fail(activity.case, f"Timed out: stopped at the time limit of {self._timeout:g} s.")
        if activity.attempt == ATTEMPTS:
            return self._fail(activity.case, f"The worker died on this case {ATTEMPTS} times: {error}.")
        logger.warning("Lost the worker on %r (%s); trying again.", activity.case.id, error)
        self._waiting.append((activity.case, activity.attempt + 1))
        return None
