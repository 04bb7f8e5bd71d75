"""`dxgraph batch`."""

import sys
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from dxgraph.cli.options import Json, print_json, with_settings

FAILURES_SHOWN = 5


@with_settings()
def command(
    task: Annotated[str, typer.Argument(help="A condition such as glaucoma, or ask, or board.", show_default=False)],
    source: Annotated[str, typer.Argument(help="A manifest, a folder of images or a quoted glob.", show_default=False)],
    out: Annotated[Path, typer.Option(help="The run folder. The same command again resumes it.", show_default=False)],
    workers: Annotated[
        int | None, typer.Option(help="Cases at once. The default is one a core, within memory.")
    ] = None,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
    reports: Annotated[bool, typer.Option(help="Write a report for each case, and the worklist.")] = True,
    timeout: Annotated[float, typer.Option(help="Seconds that a case may take; 0 for no limit.")] = 600,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Run a cohort. It can be stopped at any time and resumed."""
    from dxgraph.core.settings import load_settings
    from dxgraph.runs.batch import run_batch
    from dxgraph.runs.folder import RESULTS, TABLE, WORKLIST
    from dxgraph.runs.job import prepare

    job = prepare(task, load_settings(**settings))
    run = run_batch(job, source, out, workers=workers, ray=ray, reports=reports, timeout=timeout)
    failed = run.statuses["failed"]
    for result in islice((result for result in run if result.status == "failed"), min(failed, FAILURES_SHOWN)):
        print(f"{result.id} failed: {result.error}", file=sys.stderr)
    if failed > FAILURES_SHOWN:
        print(f"{failed - FAILURES_SHOWN} more failed; {out / TABLE} has the causes.", file=sys.stderr)
    if as_json:
        print_json({"out": str(run.folder), "cases": len(run), **run.statuses})
    else:
        print(f"{len(run)} cases: {', '.join(f'{count} {status}' for status, count in run.statuses.items())}.")
        print(*(out / name for name in (RESULTS, TABLE, WORKLIST) if (run.folder / name).exists()), sep="\n")
    if failed or run.failed_reruns:
        raise typer.Exit(1)
