"""How many workers this machine has room for."""

import inspect
import os
from collections.abc import Iterator
from pathlib import Path

from dxgraph.runs.job import Job
from dxgraph.tools.networks.session import gpu_providers
from dxgraph.tools.registry import load_registry

GB = 2**30
# What a worker may need: with the bundled models, for a CT of 1,000 slices; with others, for SAM.
BUNDLED_MODELS_BYTES, OTHER_MODELS_BYTES = 1.25 * GB, 4 * GB
OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def default_workers(job: Job) -> int:
    """Return one worker a core, as far as free memory allows.

    A language model or a GPU gets one worker, since more would multiply the requests to it, or its copies.
    """
    settings = job.settings
    if settings.model is not None or settings.vision_model is not None or settings.agent_models or gpu_providers():
        return 1
    actions = [load_registry().action(step) for step in job.plan.steps] if job.plan else []
    has_others = settings.weights or any("model" in inspect.signature(action.function).parameters for action in actions)
    fitting = free_memory() // (OTHER_MODELS_BYTES if has_others else BUNDLED_MODELS_BYTES)
    return max(1, min(usable_cores() // (settings.threads or 1), int(fitting)))


def usable_cores() -> int:
    """Count the physical cores that this process may use, within a container's quota."""
    import joblib
    import psutil

    allowed = joblib.cpu_count()
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def free_memory() -> int:
    """Return the bytes that new processes can take, within the limit of a container or a cluster's job."""
    import psutil

    taken = psutil.Process().memory_info().rss
    return min([psutil.virtual_memory().available, *(limit - taken for limit in _group_limits())])


def _group_limits() -> Iterator[int]:
    """The memory limits of this process's Linux control groups and their parents, in versions 1 and 2."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controller, group = line.split(":", 2)
        for folder in (Path(group.lstrip("/")), *Path(group.lstrip("/")).parents):
            file = GROUPS / controller / folder / ("memory.limit_in_bytes" if controller else "memory.max")
            if os.access(file, os.R_OK) and (limit := file.read_text().strip()).isdigit():
                yield int(limit)
