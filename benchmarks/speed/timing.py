"""Running a command or Python calls in a fresh process, with default settings, and measuring it."""

import csv
import gzip
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import psutil

HERE = Path(__file__).resolve().parent
IMPORTS = "import numpy, onnxruntime, PIL.Image, langgraph.graph"
# Nothing else is passed on, so that no setting or key of the caller's changes a figure.
INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE")
CT_ENDING = 4  # bytes of a CT sample that are a gzip member of their own, so that they can be changed at little cost

Call = tuple[str, list[Any], dict[str, Any]]  # a public function's name, its arguments and its keywords


@dataclass
class Timing:
    seconds: float
    floor: float | None


@dataclass
class Measurement:
    seconds: float
    peak_mb: float  # of the process, or of the largest one that it waited for
    printed: str


@dataclass
class Machine:
    """Runs the release in `source`. Files that it writes go below `scratch`."""

    source: Path
    scratch: Path
    _numbers: "count[int]" = field(default_factory=count)

    def new_path(self, name: str) -> Path:
        return self.scratch / f"{next(self._numbers)}-{name}"

    def environment(self, **settings: str) -> dict[str, str]:
        inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
        own = {"PYTHONPATH": str(self.source), "DXGRAPH_CACHE_DIR": str(self.scratch / "cache")}
        return inherited | own | {"ORT_DISABLE_TELEMETRY": "1"} | settings

    def python(self, *arguments: object, **settings: str) -> Measurement:
        """Run the interpreter. A process that fails stops the row, since its time would mean nothing."""
        started = time.perf_counter()
        with (self.scratch / "stderr").open("w+") as errors:
            command, environment = [sys.executable, *map(str, arguments)], self.environment(**settings)
            process = subprocess.Popen(
                command, cwd=self.scratch, env=environment, stdout=subprocess.PIPE, stderr=errors
            )
            printed = process.stdout.read().decode() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                errors.seek(0)
                raise RuntimeError(f"{' '.join(command[1:])[:200]} failed: {errors.read()[-1000:]}")
        return Measurement(time.perf_counter() - started, usage.ru_maxrss / 1024, printed)

    def command(self, *arguments: object, **settings: str) -> Measurement:
        return self.python("-m", "dxgraph", *arguments, **settings)

    def calls(self, calls: Iterable[tuple[Any, ...]], ray_cpus: int = 0) -> list[Timing]:
        """Time Python calls in one process; see probe.py."""
        request = json.dumps({"calls": list(calls), "ray_cpus": ray_cpus}, default=str)
        return [Timing(*pair) for pair in json.loads(self.python(HERE / "probe.py", request).printed.splitlines()[-1])]

    def copy(self, path: Path) -> Path:
        """Return a scan under a new name. A CT also gets another last voxel, or a cache would know it."""
        copied = Path(shutil.copyfile(path, self.new_path(path.name)))
        if path.name.startswith("ct_"):
            with copied.open("r+b") as stream:
                ending = stream.seek(-len(gzip.compress(bytes(CT_ENDING), 0)), os.SEEK_END)
                voxels = gzip.decompress(stream.read())
                stream.seek(ending)
                stream.write(gzip.compress(bytes([next(self._numbers) % 256]) + voxels[1:], 0))
        return copied

    def manifest(self, rows: Iterable[dict[str, Any]]) -> Path:
        numbered = [{"id": f"case{number}", **row} for number, row in enumerate(rows)]
        with (path := self.new_path("cohort.csv")).open("w", newline="", encoding="utf-8") as stream:
            writer = csv.DictWriter(stream, numbered[0])
            writer.writeheader()
            writer.writerows(numbered)
        return path


class BatchWatch:
    """Follows a batch that this process started: when its cases finish, and the peak memory of its processes."""

    def __init__(self, out: Path) -> None:
        self.worker_mb = self.parent_mb = 0.0
        self._out, self._stop = out, threading.Event()
        self._thread = threading.Thread(target=self._watch)

    def __enter__(self) -> "BatchWatch":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    @property
    def seconds_a_case(self) -> float:
        """From the reports' times. The first tenth is left out, as start-up would flatter the larger cohort."""
        times = sorted(report.stat().st_mtime for report in self._out.glob("cases/*/report.html"))
        times = times[max(len(times) // 10, 10) :]
        return (times[-1] - times[0]) / (len(times) - 1)

    def _watch(self) -> None:
        while not self._stop.wait(0.25):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error, OSError, IndexError):  # it has just ended
                    command = " ".join(process.cmdline())
                    peak = int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
                    if "serve()" in command or command.startswith("ray::_Actor"):
                        self.worker_mb = max(self.worker_mb, peak)
                    elif "probe.py" in command:
                        self.parent_mb = max(self.parent_mb, peak)
