from concurrent.futures import Future

import pytest

from dxgraph.core.case import Case
from dxgraph.core.errors import SetupError
from dxgraph.core.result import Result
from dxgraph.runs.scheduler import ATTEMPTS, Scheduler, WorkerKilledError, WorkerLostError


def settled(outcome):
    future = Future()
    future.set_exception(outcome) if isinstance(outcome, Exception) else future.set_result(outcome)
    return future


class ScriptedWorker:
    """Its case's id says what happens."""

    def __init__(self, starting):
        self.starting, self.cases, self.killed = starting, [], False

    def start(self):
        return self.starting

    def submit(self, case):
        assert not self.killed
        self.cases.append(case.id)
        if case.id == "huge":
            return settled(WorkerKilledError("signal 9"))
        if case.id == "hang":
            return Future()
        return settled(WorkerLostError("gone") if case.id == "die" else Result(id=case.id, task="t", status="decided"))

    def kill(self):
        self.killed = True


def schedule(ids, count, starting=lambda number: settled(None)):
    workers = []

    def spawn_worker():
        workers.append(ScriptedWorker(starting(len(workers))))
        return workers[-1]

    def fail(case, message):
        return Result(id=case.id, task="t", status="failed", error=message)

    return Scheduler(spawn_worker, count, 0.05, fail).run(Case(id=name) for name in ids), workers


def test_every_case_gets_one_result_whatever_happens_to_its_worker():
    results, workers = schedule(["a", "die", "hang", "b", "c"], 2)
    errors = sorted((result.id, (result.error or "")[:9]) for result in results)
    assert errors == [("a", ""), ("b", ""), ("c", ""), ("die", "The worke"), ("hang", "Timed out")]
    tried = [name for worker in workers for name in worker.cases]
    assert (tried.count("die"), tried.count("hang")) == (ATTEMPTS, 1)
    assert all(worker.killed for worker in workers)


def test_cases_are_drawn_only_as_workers_come_free():
    ids = iter(map(str, range(1000)))
    results, workers = schedule(ids, 3)
    next(results)
    results.close()
    assert int(next(ids)) <= 5
    assert len(workers) == 3 and all(worker.killed for worker in workers)


def test_a_worker_that_never_gets_a_place_holds_nothing_up():
    results, _ = schedule("abc", 2, lambda number: Future() if number == 0 else settled(None))
    assert [result.id for result in results] == ["a", "b", "c"]


def test_workers_that_cannot_start_stop_the_batch():
    results, _ = schedule("abc", 1, lambda number: settled(WorkerLostError("out of memory")))
    with pytest.raises(SetupError, match="out of memory"):
        list(results)


def test_a_worker_that_the_system_kills_is_not_replaced_unless_it_is_the_last():
    results, workers = schedule(["huge", *"abcdef"], 3)
    assert sorted(result.id for result in results if not result.error) == list("abcdef")
    assert len(workers) <= 4  # the first three, and one to finish with
