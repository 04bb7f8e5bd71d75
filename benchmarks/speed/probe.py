"""Timing Python calls in a fresh process, which may import any release of dxgraph.

    python probe.py '{"calls": [["diagnose", ["glaucoma", "eye.jpg"], {}, ["eye.jpg"]]], "ray_cpus": 0}'

It prints the seconds of each call; the first includes `import dxgraph`. A call that lists its scans also gets its
floor: decoding them, and making the same network calls with nothing between them.
"""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch


def seconds(work: Callable[..., object], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def call(function: str, arguments: list[Any], keywords: dict[str, Any]) -> None:
    import dxgraph

    if function == "Chat":
        chat = dxgraph.Chat(**keywords)
        for message in arguments:
            chat(message)
        outcome = chat.result
    else:
        outcome = getattr(dxgraph, function)(*arguments, **keywords)
    values = [outcome.answer, *(found.value for found in outcome.findings)] if hasattr(outcome, "findings") else [0]
    if outcome is None or all(value is None for value in values) or getattr(outcome, "statuses", {}).get("failed"):
        raise SystemExit(f"Its time would mean nothing: {outcome!r}")


def decode(path: str) -> None:
    import av
    import nibabel
    import numpy as np
    from PIL import Image

    if path.endswith(".nii.gz"):
        np.asarray(nibabel.load(path).dataobj)
    elif path.endswith(".avi"):
        with av.open(path) as video:
            for frame in video.decode(video=0):
                frame.to_ndarray(format="gray")
    else:
        with Image.open(path) as image:
            image.load()


@contextmanager
def recorded_inference() -> Iterator[list[Callable[[], object]]]:
    """Collect each network call, to be made again. Calls of one shape share an input, to save memory."""
    from onnxruntime import InferenceSession

    calls: list[Callable[[], object]] = []
    run, feeds = InferenceSession.run, {}

    def recording(session: InferenceSession, outputs: Any, feed: dict[str, Any]) -> Any:
        key = (session, *(values.shape for values in feed.values()))
        calls.append(partial(run, session, outputs, feeds.setdefault(key, feed)))
        return run(session, outputs, feed)

    with patch.object(InferenceSession, "run", recording):
        yield calls


def time_call(function: str, arguments: list[Any], keywords: dict[str, Any], scans: list[str] | None = None) -> Any:
    """Return the call's seconds, and with `scans` those of its floor."""
    if scans is None:
        return seconds(call, function, arguments, keywords), None
    import av  # noqa: F401 (so that the floor does not pay for the imports)
    import nibabel  # noqa: F401

    with recorded_inference() as inference:
        taken = seconds(call, function, arguments, keywords)
    return taken, sum(map(seconds, [*(partial(decode, path) for path in scans), *inference]))


def main(calls: list[list[Any]], ray_cpus: int) -> list[Any]:
    if not ray_cpus:
        return [time_call(*given) for given in calls]
    from servers import ray_cluster

    with ray_cluster(ray_cpus) as address:
        return [time_call(function, arguments, keywords | {"ray": address}) for function, arguments, keywords in calls]


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(sys.argv[1]))))
