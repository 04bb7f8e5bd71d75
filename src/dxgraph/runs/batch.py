"""Running a job on a cohort, or on what is still missing of it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from dxgraph.core.case import Case
from dxgraph.core.errors import InputError
from dxgraph.core.progress import progress
from dxgraph.core.result import Result
from dxgraph.reports.worklist import write_worklist
from dxgraph.runs.capacity import default_workers, usable_cores
from dxgraph.runs.case import failed_result
from dxgraph.runs.folder import RECORD, TABLE, WORKLIST, Run
from dxgraph.runs.job import Job
from dxgraph.runs.journal import write_durably
from dxgraph.runs.local import LocalWorker
from dxgraph.runs.publishing import remove_staging_folders
from dxgraph.runs.resume import locked, take_up
from dxgraph.runs.scheduler import Scheduler, Worker
from dxgraph.runs.sources import open_source
from dxgraph.runs.table import columns_of, write_table
from dxgraph.runs.tasks import task_named
from dxgraph.runs.worker import Assignment
from dxgraph.tools.registry import load_registry

TIMEOUT_SECONDS = 600.0

logger = logging.getLogger(__name__)


def run_batch(
    job: Job,
    source: Path | str,
    out: Path | str,
    *,
    workers: int | None = None,
    ray: str | None = None,
    reports: bool = True,
    timeout: float | None = TIMEOUT_SECONDS,
) -> Run:
    """Run what is missing of a cohort into the run folder `out`.

    Without `workers` there is one a core, within memory, or one for each CPU of a Ray cluster.
    `timeout` is seconds a case; 0 is none.
    """
    if workers is not None and workers < 1:
        raise InputError(f"--workers must be at least 1, not {workers}.")
    if timeout is not None and not timeout >= 0:
        raise InputError(f"--timeout must be a number of seconds, or 0 for none, not {timeout}.")
    cohort, folder = open_source(source, job.inputs), Path(out).expanduser().resolve()

    def fail(case: Case, message: str) -> Result:
        return failed_result(job, case, message, "internal")

    with locked(folder):
        run, journal, cases, to_run = take_up(job, cohort, folder, reports=reports)
        if done := len(cases) - len(to_run):
            logger.info("%d of %d cases were already done.", done, len(cases))
        assignment = Assignment(
            job,
            job.fingerprint(),
            folder,
            reports,
            load_registry(),
            task_named(job.task),
            have_results=frozenset(case.id for case in to_run if case.id in journal.offsets),
        )
        try:
            if to_run:
                with (
                    _workers(assignment, workers, ray, len(to_run)) as (spawn_worker, count),
                    progress(job.task, len(cases), unit="cases", done=done) as advance,
                    closing(Scheduler(spawn_worker, count, timeout, fail).run(iter(to_run))) as results,
                ):
                    for result in results:
                        if result.status == "failed" and result.id in assignment.have_results:
                            run.failed_reruns[result.id] = str(result.error)
                            logger.warning("%s keeps its earlier result, as it now fails: %s", result.id, result.error)
                        else:
                            journal.append(result)
                        advance(1)
        except BaseException:
            logger.warning("Stopped with %d cases saved. The same command goes on from there.", len(journal.offsets))
            with suppress(OSError):
                write_summaries(run, reports)
            raise
        finally:
            remove_staging_folders(folder)
        # In the source's order, so that the files do not depend on the number of workers.
        ids = dict.fromkeys([*(case.id for case in cases), *journal.offsets])
        order = [case_id for case_id in ids if case_id in journal.offsets]
        if assignment.have_results or order != list(journal.offsets):
            journal.rewrite(order)
        run.record.finished = True
        write_summaries(run, reports)
        write_durably(folder / RECORD, run.record.model_dump_json(indent=2))
    return run


@contextmanager
def _workers(
    assignment: Assignment, workers: int | None, ray: str | None, cases: int
) -> Iterator[tuple[Callable[[], Worker], int]]:
    """Yield how to start a worker, and how many to keep."""
    job = assignment.job

    def with_threads(threads: int) -> bytes:
        shared_out = replace(job, settings=job.settings.model_copy(update={"threads": threads}))
        return replace(assignment, job=shared_out).pickled()

    if ray is None:
        count = min(workers or default_workers(job), cases)
        threads = job.settings.threads or max(1, usable_cores() // count)
        yield partial(LocalWorker, with_threads(threads), threads), count
        return

    from dxgraph.runs.cluster import RayWorker, connected

    threads = job.settings.threads or 1
    with connected(ray) as cpus:
        yield partial(RayWorker, with_threads(threads), threads), min(workers or max(1, cpus // threads), cases)


def write_summaries(run: Run, reports: bool) -> None:
    write_table(run.folder / TABLE, run, columns_of(run))
    if reports or (run.folder / WORKLIST).exists():  # one from an earlier run must not go stale
        write_worklist(run.folder / WORKLIST, run.record.task, run)
