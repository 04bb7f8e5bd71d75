"""Reading an exported network back into torch, so that any model folder can be fine-tuned."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import nn

from dxgraph.core.errors import InputError
from dxgraph.tools.networks.session import Network

# Without batch norm a network takes smaller steps; and it is to adapt, not to forget.
FINE_TUNING_RATE = 1.5e-4


def load_exported(network: nn.Module, path: Path, sample: np.ndarray, outputs: Sequence[int | None] = ()) -> None:
    """Give a network of the same design the file's weights. `sample` is any batch of its input.

    Export folded batch norm into the convolutions, so it is taken out here too; that also keeps a few new pictures from
    upsetting its statistics. `outputs` says which of the file's maps each map starts from; None starts afresh.
    """
    Network(path, 1)  # names a file that is no network
    stored, convolutions = _stored_convolutions(onnx.load(path)), _in_running_order(network, sample)
    if stored and outputs:
        stored[-1] = _chosen_maps(*stored[-1], outputs)
    if [weight.shape for weight, _ in stored] != [tuple(convolution.weight.shape) for convolution in convolutions]:
        raise InputError(f"{path}: this network has another design, so it cannot be fine-tuned here.")
    remove_batch_norm(network)
    for convolution, (weight, bias) in zip(convolutions, stored, strict=True):
        convolution.weight, convolution.bias = nn.Parameter(torch.tensor(weight)), nn.Parameter(torch.tensor(bias))


def remove_batch_norm(network: nn.Module) -> None:
    """Take out batch norm and give each convolution a bias, as folding the one into the other does."""
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.BatchNorm2d):
                setattr(parent, name, nn.Identity())
            elif isinstance(child, nn.Conv2d) and child.bias is None:
                child.bias = nn.Parameter(torch.zeros(child.out_channels))


def _stored_convolutions(model: onnx.ModelProto) -> list[tuple[np.ndarray, np.ndarray]]:
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    found = []
    for node in model.graph.node:
        # What a convolution is applied to can be a constant too, such as a grid of positions.
        names = node.input[1:] if node.op_type == "Conv" else node.input
        given = [values[name] for name in names if name in values]
        if node.op_type == "Conv" and given:
            found.append((given[0], given[1] if len(given) > 1 else np.zeros(len(given[0]), np.float32)))
        elif node.op_type in ("Identity", "Cast") and given:  # shared weights, and those stored in 8 bits
            values[node.output[0]] = given[0].astype(np.float32)
        elif node.op_type == "Mul" and len(given) == 2:
            values[node.output[0]] = given[0] * given[1]
        elif node.op_type == "DequantizeLinear" and node.input[0] in values:  # symmetric, by output channel
            values[node.output[0]] = (given[0].T * given[1]).T.astype(np.float32)
    return found


def _in_running_order(network: nn.Module, sample: np.ndarray) -> list[nn.Conv2d]:
    ran: list[nn.Conv2d] = []
    convolutions = (module for module in network.modules() if isinstance(module, nn.Conv2d))
    hooks = [
        convolution.register_forward_pre_hook(lambda module, _: ran.append(module)) for convolution in convolutions
    ]
    with torch.no_grad():
        network.eval()(torch.tensor(sample[:1]))
    for hook in hooks:
        hook.remove()
    return ran


def _chosen_maps(weight: np.ndarray, bias: np.ndarray, outputs: Sequence[int | None]) -> tuple[np.ndarray, np.ndarray]:
    weights = [0 * weight[0] if index is None else weight[index] for index in outputs]
    return np.array(weights), np.array([-2.0 if index is None else bias[index] for index in outputs], np.float32)
