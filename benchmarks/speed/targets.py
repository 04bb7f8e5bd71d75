"""The figures that have a target: against the bare imports, an earlier release, SAM, or a tenth of the cohort."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from features import QUERY, QUESTION, duration
from samples import read_rows
from timing import HERE, IMPORTS, BatchWatch, Machine

COLUMNS = ("What", "Measured", "Against", "Ratio", "Target")
# With random weights, which take as long as trained ones and need no download.
SAM = """
import time, torch
from segment_anything import sam_model_registry
encoder, image = sam_model_registry["vit_b"]().image_encoder.eval(), torch.randn(1, 3, 1024, 1024)
with torch.inference_mode():
    started = time.perf_counter()
    encoder(image)
print(time.perf_counter() - started)
"""

Rows = Iterator[list[str]]


@dataclass
class Targets:
    machine: Machine
    baseline: Machine | None
    data: Path
    samples: Path
    cohort: int  # the smaller of the two that show scaling
    _runs: dict[tuple[int, bool], tuple[Path, BatchWatch]] = field(default_factory=dict)

    def by_name(self) -> dict[str, Callable[[], Rows]]:
        compared = {"glaucoma-cohort": self.glaucoma_cohort, "ct-cohort": self.ct_cohort, "4d-mri": self.mri}
        compared |= {"first-index": self.first_index}
        own = {"sam": self.sam, "ct-memory": self.ct_memory, "specialists": self.specialists}
        own |= {"repetitive-text": self.repetitive_text, "scaling": self.scaling, "ray": lambda: self.scaling(True)}
        return {"demo": self.demo} | (compared if self.baseline else {}) | own

    def demo(self) -> Rows:
        pairs = [(self.machine.command("demo").seconds, self.machine.python("-c", IMPORTS).seconds) for _ in range(5)]
        demo, imports = map(median, zip(*pairs, strict=True))
        against = f"{duration(imports)} for the four imports"
        yield ["A cold `dxgraph demo`", duration(demo), against, f"{demo / imports:.2f}", "At most 1.6"]

    def glaucoma_cohort(self) -> Rows:
        yield self._batches("A batch of 150 photographs", "glaucoma", self._photographs(150))

    def ct_cohort(self) -> Rows:
        scans = (self.machine.copy(self.samples / "ct_small.nii.gz") for _ in range(8))
        rows = [{"image": scan, "question": QUESTION} for scan in scans]
        yield self._batches("A batch of 8 CTs of 112 slices", "ask", rows)

    def mri(self) -> Rows:
        def warm(machine: Machine) -> float:
            files = (self.machine.copy(self.samples / "mri_large.nii.gz") for _ in range(3))
            timings = machine.calls(("diagnose", ["heart"], {"volume_ed": file}) for file in files)
            return min(timing.seconds for timing in timings[1:])

        yield self._compare("A warm 4D MRI", warm)

    def first_index(self) -> Rows:
        def index(machine: Machine) -> float:
            cache, library = machine.new_path("cache"), self.samples / "library_large"
            taken = machine.command("search", QUERY, "--guidelines", library, DXGRAPH_CACHE_DIR=str(cache)).seconds
            if not any(cache.rglob("*.npz")):
                raise RuntimeError("Nothing was embedded. Run `dxgraph search` once, to download the model.")
            if machine is self.machine and not (machine.scratch / "cache").exists():
                cache.rename(machine.scratch / "cache")  # for the searches that follow
            return taken

        yield self._compare("The first index of 350 documents", index)

    def sam(self) -> Rows:
        calls = [("diagnose", ["glaucoma"], {"fundus": row["fundus"]}) for row in self._photographs(41)]
        case = median(timing.seconds for timing in self.machine.calls(calls)[1:])
        sam = float(self.machine.python("-c", SAM).printed)
        against = f"{duration(sam)} for SAM ViT-B's encoder"
        yield ["A warm glaucoma case, with its report", duration(case), against, f"{sam / case:.0f}", "At least 200"]

    def ct_memory(self) -> Rows:
        peak = self.machine.command("ask", self.samples / "ct_large.nii.gz", QUESTION).peak_mb
        yield ["Peak memory for a CT of 500 slices", f"{peak:.0f} MB", "", "", "Under 700 MB"]

    def specialists(self) -> Rows:
        together, alone = map(float, self.machine.python(HERE / "specialists.py").printed.split())
        what, against = "Four specialists, with a model that takes 1 s", f"{duration(alone)} for the slowest alone"
        yield [what, duration(together), against, f"{together / alone:.2f}", "Under 1.5"]

    def repetitive_text(self) -> Rows:
        whole, eighth = map(float, self.machine.python(HERE / "repetitive_text.py").printed.split())
        what, against = "The worst reader of repetitive text", f"{duration(eighth)} for an eighth of it"
        yield [what, duration(whole), against, f"{whole / eighth:.1f}", "Under 24"]

    def scaling(self, on_ray: bool = False) -> Rows:
        small, large = (self.run_of(cases, on_ray)[1] for cases in (self.cohort, 10 * self.cohort))
        for what, figure, show in (
            ("Time a case", "seconds_a_case", duration),
            ("A worker's peak memory", "worker_mb", "{:.0f} MB".format),
            ("The parent's peak memory", "parent_mb", "{:.0f} MB".format),
        ):
            now, before = getattr(large, figure), getattr(small, figure)
            name = f"{what}, {10 * self.cohort:,} photographs{' on Ray' * on_ray}"
            yield [name, show(now), f"{show(before)} for {self.cohort:,}", f"{now / before:.2f}", "At most 1.1"]

    def run_of(self, cases: int, on_ray: bool = False) -> tuple[Path, BatchWatch]:
        """Run a batch of the smaller cohort's photographs, over and over, unless it has been run."""
        if (cases, on_ray) not in self._runs:
            manifest = self.machine.manifest(islice(cycle(self._photographs(self.cohort)), cases))
            with BatchWatch(out := self.machine.new_path("run")) as watch:
                cpus = len(os.sched_getaffinity(0)) * on_ray
                self.machine.calls([("batch", ["glaucoma", manifest, out], {})], ray_cpus=cpus)
            self._runs[cases, on_ray] = out, watch
        return self._runs[cases, on_ray]

    def _photographs(self, count: int) -> list[dict[str, object]]:
        """Whole dev photographs, in an order that mixes the cameras."""
        rows = sorted(read_rows(self.data / "fundus/dev.csv"), key=lambda row: row["id"])
        whole = [row for row in rows if row["view"] != "crop"][:count]
        return [{"fundus": self.data / "fundus" / row["fundus"], "ref_label": row["ref_label"]} for row in whole]

    def _batches(self, what: str, task: str, rows: list[dict[str, object]]) -> list[str]:
        manifest = self.machine.manifest(rows)
        return self._compare(what, lambda on: on.command("batch", task, manifest, "--out", on.new_path("run")).seconds)

    def _compare(self, what: str, seconds_on: Callable[[Machine], float]) -> list[str]:
        assert self.baseline
        now, before = seconds_on(self.machine), seconds_on(self.baseline)
        return [what, duration(now), f"{duration(before)} in the baseline", f"{before / now:.2f}", "At least 2"]
