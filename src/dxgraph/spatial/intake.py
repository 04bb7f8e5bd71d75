"""Parsing the inputs, and reading the image once for all the questions about it."""

import threading
from dataclasses import dataclass
from pathlib import Path

from cachetools import LRUCache
from langgraph.runtime import Runtime

from dxgraph.core.errors import InputError
from dxgraph.core.evidence import Notice
from dxgraph.core.files import file_digest
from dxgraph.graph.context import Context
from dxgraph.graph.inputs import parse_inputs
from dxgraph.inputs.images import read_scan
from dxgraph.inputs.scans import Picture, Volume
from dxgraph.inputs.values import parse_labels
from dxgraph.spatial.state import Request, State, Stop
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.declarations import INPUTS
from dxgraph.tools.ct.study import Study

LONGEST_PROMPT = 20_000
KEPT_BYTES = 64 * 2**20  # of recent images in each process; the latest is kept whatever its size
NOT_REVIEWED = Notice(code="not_reviewed", message="A question about a CT is not paused for review.")


@dataclass
class Opened:
    """A decoded image. `study` is None for a cine."""

    name: str
    size: int
    study: Study | None
    warnings: tuple[Notice, ...]


_recent: LRUCache[object, Opened] = LRUCache(KEPT_BYTES, lambda opened: min(opened.size, KEPT_BYTES))
_lock = threading.Lock()


def intake(state: State, runtime: Runtime[Context]) -> State:
    case, ctx = state["case"], runtime.context.tools
    parsed = parse_inputs(case.inputs, INPUTS)
    given = parsed.usable
    images = [*case.files, *([given.pop("image")] if "image" in given else [])]
    if len(images) != 1:
        raise InputError(f"A question is about one image, and this case has {len(images)}.")
    if not (prompt := str(given.pop("question", ""))):
        raise InputError("There is no question. In a manifest it goes in a column named question.")
    if len(prompt) > LONGEST_PROMPT:
        raise InputError(f"The question has {len(prompt):,} characters; the limit is {LONGEST_PROMPT:,}.")
    if "labels" in given and "mask" not in given:
        raise InputError("labels describes a mask, and none was given.")
    labels = parse_labels(str(given["labels"])) if "labels" in given else None
    request = Request.model_validate({**given, "image": images[0], "prompt": prompt, "labels": labels})
    opened = open_image(ctx, request)
    cine = Stop(code="not_ct", reason=f"{opened.name} is a cine, not a CT slice or volume.")
    return {
        "request": request,
        "stop": None if opened.study else cine,
        "warnings": [*parsed.warnings, *opened.warnings, *([NOT_REVIEWED] if ctx.settings.review else [])],
    }


def open_image(ctx: ToolContext, request: Request) -> Opened:
    return ctx.store.remember(("ct", request.image), lambda: _open(Path(request.image), request.spacing_mm))


def _open(path: Path, spacing_mm: float | None) -> Opened:
    try:
        key = (path.resolve(), file_digest(path), spacing_mm)
    except (OSError, ValueError):
        return _read(path, spacing_mm)  # which words the fault
    with _lock:
        if (known := _recent.get(key)) is None and _recent.currsize >= KEPT_BYTES:
            _recent.clear()  # or two large scans would be held at once
    opened = known or _read(path, spacing_mm)
    with _lock:
        _recent[key] = opened
    return opened


def _read(path: Path, spacing_mm: float | None) -> Opened:
    scan = read_scan(path)
    unused = Notice(code="unused_input", message=f"spacing_mm was not used: the size comes from {scan.name} itself.")
    if isinstance(scan, Picture):
        study = Study.of_picture(scan, spacing_mm)
        differs = spacing_mm and scan.spacing_mm and abs(spacing_mm / scan.spacing_mm[0] - 1) > 0.01
        return Opened(scan.name, scan.pixels.nbytes, study, scan.warnings + (unused,) * bool(differs))
    if isinstance(scan, Volume):
        return Opened(
            scan.name, scan.voxels.nbytes, Study.of_volume(scan), scan.warnings + (unused,) * bool(spacing_mm)
        )
    return Opened(scan.name, 1024, None, scan.warnings)
