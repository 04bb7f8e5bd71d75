"""Time every feature through every interface, and print the tables of docs/benchmarks.md. Linux only.

    python benchmarks/speed DATA [--baseline FOLDER] [--only demo,board]

DATA holds the labelled manifests, and FOLDER a checkout of an earlier release. Studio, Ray and SAM need their extras.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import features
import targets
from servers import ROOT, studio_server
from timing import HERE, IMPORTS, Machine

Rows = dict[str, Callable[[], Iterable[list[str]]]]


def print_table(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Print each row as it is measured. Yield the names of those that fail, so that the others still run."""
    if rows:
        print(f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}", flush=True)
    for name, measure in rows.items():
        try:
            for cells in measure():
                print(f"| {' | '.join(cells)} |", flush=True)
        except Exception as error:  # the server's client raises a bare one
            print(f"{name}: {error}", file=sys.stderr)
            yield name


def main(stack: ExitStack) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--baseline", type=Path, metavar="FOLDER")
    parser.add_argument("--only", metavar="NAME,...", help="rows by name, or `targets` or `features` for a table")
    parser.add_argument("--cohort", type=int, default=50, metavar="N", help="scaling compares N cases with 10 N")
    parser.add_argument("--samples", type=Path, metavar="FOLDER", help="keep the inputs here, for the next run")
    arguments, started = parser.parse_args(), time.monotonic()

    def machine_for(checkout: Path) -> Machine:
        return Machine(checkout.resolve() / "src", Path(stack.enter_context(TemporaryDirectory())))

    if arguments.baseline and not (arguments.baseline / "src/dxgraph").is_dir():
        parser.error(f"{arguments.baseline} has no src/dxgraph")
    machine, baseline = machine_for(ROOT), arguments.baseline and machine_for(arguments.baseline)
    data, samples = arguments.data.resolve(), (arguments.samples or machine.scratch / "samples").resolve()
    with_targets = targets.Targets(machine, baseline, data, samples, arguments.cohort)
    target_rows = with_targets.by_name()
    listed = features.features(machine, samples, arguments.cohort, lambda cases: with_targets.run_of(cases)[0])
    names = {"targets": list(target_rows), "features": [feature.name for feature in listed]}
    wanted = [row for name in (arguments.only or "targets,features").split(",") for row in names.get(name, [name])]
    if unknown := set(wanted) - set(known := [*names["targets"], *names["features"]]):
        parser.error(f"no row is named {min(unknown)}; with these options the rows are: {', '.join(known)}")

    if not samples.exists():
        machine.python(HERE / "samples.py", data, samples)
    for release in filter(None, (machine, baseline)):  # as installing does
        release.python("-m", "compileall", "-q", release.source)
    failed = list(print_table(targets.COLUMNS, {name: row for name, row in target_rows.items() if name in wanted}))
    if chosen := [feature for feature in listed if feature.name in wanted]:
        imports = median(machine.python("-c", IMPORTS).seconds for _ in range(3))
        has_studio = find_spec("langgraph_runtime_inmem")
        studio = has_studio and stack.enter_context(studio_server(machine.scratch, machine.environment()))
        rows = {feature.name: partial(features.measure, feature, machine, studio, imports) for feature in chosen}
        failed += print_table(features.COLUMNS, rows)
    print(f"\nThe benchmark took {(time.monotonic() - started) / 60:.1f} minutes.", file=sys.stderr)
    if failed:
        raise SystemExit(f"Not measured: {', '.join(failed)}")


if __name__ == "__main__":
    with ExitStack() as stack:
        main(stack)
