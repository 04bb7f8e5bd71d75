"""Every feature through every interface, on a small input and a large one, beside its floor."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from timing import Call, Machine

QUESTION = "Is the liver left of the spleen?"
QUERY = "How is heart failure treated?"
TURNS = ["Why?", "What is the cup-to-disc ratio?", "The pressure is 27 mmHg", "What was not assessed?"]
SIZES = ("small", "large")
COLUMNS = ("Feature", "Input", "Floor, cold", "Command line", "Python, cold", "Studio, cold", "Floor, warm")
COLUMNS += ("Python, warm", "Studio, warm", "Batch, a case", "Peak memory")


@dataclass
class Use:
    """One use of a feature, as each interface says it. An interface that lacks the feature is None."""

    command: list[Any]
    call: Call
    studio: tuple[str, list[dict[str, Any]], dict[str, Any]] | None = None  # graph, inputs in turn, context
    batch: tuple[str, dict[str, Any]] | None = None  # task, and a manifest's row
    scans: list[Path] = field(default_factory=list)


@dataclass(frozen=True)
class Feature:
    name: str
    inputs: tuple[str, str]  # what the small and the large input are
    use: Callable[[str], Use]  # from "small" or "large"; each is of new files, which no cache knows


def features(machine: Machine, samples: Path, cohort: int, run_of: Callable[[int], Path]) -> list[Feature]:
    """List the features. `run_of` gives a finished glaucoma run of that many cases."""

    def diagnosis(condition: str, **files: str) -> Use:
        given = {name: str(machine.copy(samples / file)) for name, file in files.items()}
        options = [word for name, path in given.items() for word in ("--set", f"{name}={path}")]
        form = ("diagnosis", [{"condition": condition, "values": given}], {})
        scans = list(map(Path, given.values()))
        return Use(["diagnose", condition, *options], ("diagnose", [condition], given), form, (condition, given), scans)

    def mri(size: str) -> Use:
        systole = {"volume_es": "mri_systole.nii.gz"} if size == "small" else {}
        return diagnosis("heart", volume_ed=f"mri_{size}.nii.gz", **systole)

    def ask(size: str) -> Use:
        given = {"image": str(scan := machine.copy(samples / f"ct_{size}.nii.gz")), "question": QUESTION}
        return Use(["ask", scan, QUESTION], ("ask", [], given), ("spatial", [given], {}), ("ask", given), [scan])

    def board(size: str) -> Use:
        case = str(samples / f"board_{size}")
        return Use(["board", case], ("board", [case], {}), ("board", [{"folder": case}], {}), ("board", {"case": case}))

    def plan(size: str) -> Use:
        notes = {"guidelines": str(samples / f"guideline_{size}.md")}
        command = ["plan", "ketoacidosis", "--guidelines", notes["guidelines"]]
        return Use(command, ("plan", ["ketoacidosis"], notes), ("planning", [{"condition": "ketoacidosis"}], notes))

    def search(size: str) -> Use:
        library = samples / f"library_{size}"
        return Use(["search", QUERY, "--guidelines", library], ("search", [QUERY], {"guidelines": library}))

    def chat(size: str) -> Use:
        photograph = machine.copy(samples / "fundus_small.jpg")
        said = [f"Check {photograph} for glaucoma", *TURNS * 3][: 1 if size == "small" else 10]
        turns = [{"messages": [{"role": "user", "content": message}]} for message in said]
        return Use(["chat", *said], ("Chat", said, {}), ("assistant", turns, {}), scans=[photograph])

    def evaluate(size: str) -> Use:
        run = run_of(cohort if size == "small" else 10 * cohort)
        return Use(["eval", run], ("evaluate", [run], {}))

    results: dict[str, Path] = {}

    def export(size: str) -> Use:
        if size not in results:
            results[size] = machine.new_path("result")
            machine.command("diagnose", "glaucoma", samples / f"fundus_{size}.jpg", "--out", results[size])
        out = machine.new_path("export")
        return Use(["export", results[size], "--out", out], ("export", [results[size], out], {}))

    def on_ct(condition: str) -> Feature:
        return Feature(condition, slices, lambda size: diagnosis(condition, ct=f"ct_{size}.nii.gz"))

    pixels, slices = ("1,024 px wide", "3,238 px wide"), ("112 slices", "500 slices")
    return [
        Feature("glaucoma", pixels, lambda size: diagnosis("glaucoma", fundus=f"fundus_{size}.jpg")),
        Feature("echo", ("20 frames", "200 frames"), lambda size: diagnosis("heart", a4c=f"echo_{size}.avi")),
        Feature("mri", ("2 volumes", "4D, 30 volumes"), mri),
        Feature("cardiomegaly", pixels, lambda size: diagnosis("cardiomegaly", chest=f"chest_{size}.jpg")),
        *map(on_ct, ("splenomegaly", "aortic aneurysm", "hepatic steatosis")),
        Feature("ask", slices, ask),
        Feature("board", ("2 files", "20 files"), board),
        Feature("plan", ("20 pages", "200 pages"), plan),
        Feature("search", ("35 documents", "350 documents"), search),
        Feature("chat", ("1 turn", "10 turns"), chat),
        Feature("eval", (f"{cohort:,} cases", f"{10 * cohort:,} cases"), evaluate),
        Feature("export", pixels, export),
    ]


def measure(feature: Feature, machine: Machine, studio: Any, imports: float) -> Iterator[list[str]]:
    """Yield the feature's two rows. `imports` is the seconds that the bare imports take.

    Python and Studio are cold for their first small input, and warm from then on.
    """
    if feature.name == "search":  # the first index has a row of its own
        machine.command(*feature.use("large").command)
    commands = [machine.command(*feature.use(size).command) for size in SIZES]
    # What takes seconds is steady enough to be timed once.
    is_quick = [command.seconds < 2 * imports for command in commands]
    sizes = [size for size, quick in zip(SIZES, is_quick, strict=True) for _ in range(3 if quick else 1)]
    first, uses = feature.use("small"), map(feature.use, sizes)
    cold, *warm = machine.calls([first.call, *((*use.call, use.scans) for use in uses)])
    served = [_in_studio(studio, feature.use(size)) for size in ("small", *SIZES)]

    for index, (size, command) in enumerate(zip(SIZES, commands, strict=True)):
        timings = [timing for timing, of in zip(warm, sizes, strict=True) if of == size]
        floor = median(timing.floor or 0 for timing in timings)
        figures = [imports + floor, command.seconds, *((None, None) if index else (cold.seconds, served[0]))]
        figures += [floor or None, median(timing.seconds for timing in timings), served[index + 1]]
        figures.append(_in_batch(machine, [feature.use(size) for _ in range(10 if is_quick[index] else 2)]))
        yield [f"`{feature.name}`", feature.inputs[index], *map(duration, figures), f"{command.peak_mb:.0f} MB"]
    for copied in machine.scratch.glob("*-ct_large.nii.gz"):
        copied.unlink()


def _in_batch(machine: Machine, uses: list[Use]) -> float | None:
    if not uses[0].batch:
        return None
    manifest = machine.manifest(use.batch[1] for use in uses if use.batch)
    return machine.command("batch", uses[0].batch[0], manifest, "--out", machine.new_path("run")).seconds / len(uses)


def _in_studio(studio: Any, use: Use) -> float | None:
    if not (studio and use.studio):
        return None
    graph, inputs, context = use.studio
    thread, started = studio.threads.create()["thread_id"], time.perf_counter()
    for given in inputs:
        studio.runs.wait(thread, graph, input=given, context=context)
    return time.perf_counter() - started


def duration(seconds: float | None) -> str:
    return "–" if seconds is None else f"{seconds:.1f} s" if seconds >= 0.9995 else f"{1000 * seconds:.0f} ms"
