"""Writing a trained network as a small ONNX file, and checking that it still computes the same."""

import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import nn

from dxgraph.core.errors import DxgraphError
from dxgraph.core.files import write_atomically
from dxgraph.tools.networks.session import session_options
from dxgraph.training.quantisation import quantised

# Mean change in a probability that rounding to 8 or 16 bits may cause.
TOLERANCE = 0.01


def trace(network: nn.Module, sample: torch.Tensor) -> onnx.ModelProto:
    """ONNX with free batch and picture size."""
    stream = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but folds batch norm and takes a second
        torch.onnx.export(
            network.eval(),
            (sample,),
            stream,
            input_names=["pixels"],
            output_names=["output"],
            dynamic_axes={"pixels": {0: "batch", 2: "rows", 3: "columns"}},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    for dimension in model.graph.output[0].type.tensor_type.shape.dim:
        dimension.Clear()
    return model


def store_weights_as_int8(model: onnx.ModelProto) -> None:
    """Store weights in a quarter of the space. The runtime turns them back into floats as it loads the file."""
    nodes = []
    for initializer in list(model.graph.initializer):
        weights = numpy_helper.to_array(initializer)
        if weights.ndim not in (2, 4) or weights.size < 20_000:
            continue
        name, of_one_output = initializer.name, (1, 2, 3) if weights.ndim == 4 else 0
        scale = np.maximum(np.abs(weights).max(axis=of_one_output, keepdims=True), 1e-12) / 127
        model.graph.initializer.remove(initializer)
        model.graph.initializer.append(numpy_helper.from_array(np.round(weights / scale).astype(np.int8), f"{name}_q"))
        model.graph.initializer.append(numpy_helper.from_array(scale.astype(np.float32), f"{name}_scale"))
        nodes.append(helper.make_node("Cast", [f"{name}_q"], [f"{name}_float"], to=onnx.TensorProto.FLOAT))
        nodes.append(helper.make_node("Mul", [f"{name}_float", f"{name}_scale"], [name]))
    for node in reversed(nodes):
        model.graph.node.insert(0, node)


def store_weights_as_float16(model: onnx.ModelProto) -> None:
    """Store weights in 16 bits. Rounding a fine-tuned network's to 8 again would undo small changes."""
    for initializer in model.graph.initializer:
        if (weights := numpy_helper.to_array(initializer)).ndim == 4:
            name = initializer.name
            initializer.CopyFrom(numpy_helper.from_array(weights.astype(np.float16), f"{name}_half"))
            model.graph.node.insert(0, helper.make_node("Cast", [f"{name}_half"], [name], to=onnx.TensorProto.FLOAT))


def export_segmenter(network: nn.Module, sample: np.ndarray, path: Path, *, fine_tuned: bool = False) -> None:
    export_network(nn.Sequential(network, nn.Sigmoid()), sample, path, fine_tuned=fine_tuned)


def export_network(network: nn.Module, sample: np.ndarray, path: Path, *, fine_tuned: bool = False) -> None:
    """Write a network that gives probabilities, after comparing it with torch on the real batch `sample`.

    It computes in 8 bits, with the ranges that `sample` shows, unless it is fine-tuned or that changes its output.
    """
    network = network.to(memory_format=torch.contiguous_format)
    model = trace(network, torch.from_numpy(sample))
    with torch.no_grad():
        expected = network(torch.from_numpy(sample)).numpy()

    def difference(model: onnx.ModelProto) -> float:
        session = onnxruntime.InferenceSession(model.SerializeToString(), session_options(), ["CPUExecutionProvider"])
        return float(np.abs(session.run(None, {"pixels": sample})[0] - expected).mean())

    if not fine_tuned and np.isfinite(expected).all() and difference(fast := quantised(model, sample)) <= TOLERANCE:
        model = fast
    else:
        store_weights_as_float16(model)
        if not (found := difference(model)) <= TOLERANCE:
            raise DxgraphError(f"The exported network differs from the trained one by {found:.3f}; not written.")
    write_atomically(path, model.SerializeToString())
