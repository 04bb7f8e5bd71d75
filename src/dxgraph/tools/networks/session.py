"""One ONNX network, ready to run."""

from pathlib import Path
from typing import Any

import numpy as np

from dxgraph.core.errors import SetupError

GPU_PROVIDERS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")


def gpu_providers() -> list[str]:
    """List the ways in which the installed onnxruntime can use a GPU."""
    import onnxruntime

    return [name for name in GPU_PROVIDERS if name in onnxruntime.get_available_providers()]


def session_options(threads: int = 0) -> Any:
    """Return the onnxruntime options that every network runs with. With 0 threads it uses every core."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Several networks take turns; idle ones must not spin on the cores that the next one needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # On an x86 processor without VNNI, the fastest 8-bit products overflow. The slower ones give the same numbers.
    has_vnni = "AVX512_ICL" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())
    options.add_session_config_entry("session.x64quantprecision", "0" if has_vnni else "1")
    return options


class Network:
    def __init__(self, path: Path, threads: int) -> None:
        import onnxruntime

        options = session_options(threads)
        providers = [*gpu_providers(), "CPUExecutionProvider"]
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=providers)
        except Exception as error:  # onnxruntime's errors share no base class
            raise SetupError(f"{path}: not a usable ONNX network ({str(error).splitlines()[0]})") from error
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        return self._session.run(None, {self._input: np.ascontiguousarray(batch, dtype=np.float32)})[0]
