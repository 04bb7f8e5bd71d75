"""Making a convolutional network compute in 8 bits, which a CPU does two to three times as fast as in floats."""

from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnxruntime.quantization import CalibrationDataReader, QuantType, quant_pre_process, quantize_static

CALIBRATION_PICTURES = 16  # enough for a sample to show the range of each activation


class _Pictures(CalibrationDataReader):
    def __init__(self, sample: np.ndarray) -> None:
        self._feeds = ({"pixels": picture[None]} for picture in sample)

    def get_next(self) -> dict[str, np.ndarray] | None:
        return next(self._feeds, None)


def quantised(model: onnx.ModelProto, sample: np.ndarray) -> onnx.ModelProto:
    """Return a traced network with 8-bit weights and activations, scaled to the ranges that they have on `sample`.

    The last convolution and what follows it stay in floats, so that probabilities are smooth.
    """
    names = [node.name for node in model.graph.node]
    convolutions = [node.name for node in model.graph.node if node.op_type == "Conv"]
    with TemporaryDirectory() as scratch:
        onnx.save(_without_shared_weights(model), path := Path(scratch, "model.onnx"))
        quant_pre_process(path, path, skip_optimization=True, skip_symbolic_shape=True)
        quantize_static(
            path,
            path,
            _Pictures(sample),
            per_channel=True,
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            nodes_to_exclude=names[names.index(convolutions[-1]) :],
        )
        result = onnx.load(path)
    _put_in_order(result.graph, convolutions)
    return result


def _without_shared_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Give each node its own weights. The exporter stores equal ones once, and the quantiser takes them for inputs."""
    model = deepcopy(model)
    stored = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in [node for node in model.graph.node if node.op_type == "Identity" and node.input[0] in stored]:
        model.graph.initializer.append(stored[node.input[0]])
        model.graph.initializer[-1].name = node.output[0]
        model.graph.node.remove(node)
    return model


def _put_in_order(graph: onnx.GraphProto, names: list[str]) -> None:
    """Sort the nodes so that the named ones come in this order. Fine-tuning knows a convolution by its place."""
    nodes = deepcopy(list(graph.node))
    producers = {output: index for index, node in enumerate(nodes) for output in node.output}
    places, order = {node.name: index for index, node in enumerate(nodes)}, dict[int, None]()

    def add(index: int) -> None:
        if index not in order:
            for name in filter(producers.__contains__, nodes[index].input):
                add(producers[name])
            order[index] = None

    for index in (*map(places.__getitem__, names), *range(len(nodes))):
        add(index)
    del graph.node[:]
    graph.node.extend(nodes[index] for index in order)
