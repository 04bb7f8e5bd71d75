"""Building, fitting and exporting an ultralytics detection model. Nothing here is pickled or unpickled."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx
import torch
from PIL import Image
from safetensors.torch import load_file
from scipy import ndimage

from dxgraph.core.files import write_atomically
from dxgraph.core.progress import progress
from dxgraph.tools.ct.plausibility import at_their_level
from dxgraph.tools.detection.network import DetectorSpec
from dxgraph.tools.detection.own_weights import restrain_ultralytics
from dxgraph.tools.networks.body import POSES, centred
from dxgraph.tools.networks.organs import OrganFinder, OrganSpec
from dxgraph.tools.networks.specs import WEIGHTS_FILE
from dxgraph.training.export import store_weights_as_float16, store_weights_as_int8
from dxgraph.training.loop import Schedule, best_device, fit, reduced_precision
from dxgraph.training.organs.slices import UNLABELLED, LabelledSlice
from dxgraph.training.organs.views import SliceViews
from dxgraph.training.unet import OrganNet, fetch_encoder
from dxgraph.training.warm_start import load_exported, remove_batch_norm

BATCH = 12
# An upright model is shown this share of views the wrong way up with no box, so that its scores tell the way up.
TURNED_SHARE = 0.12
FRESH_LOGIT = -6.0
TEACHER_SURE = 0.8
LARGEST_GRADIENT = 10.0
LOSS_GAINS = SimpleNamespace(box=7.5, cls=1.0, dfl=1.5)
# YOLO's neck and head on three stages of a ResNet-18, whose ImageNet weights make a short run go far.
ARCHITECTURE = {
    "reg_max": 8,
    "backbone": [
        [-1, 1, "TorchVision", [256, "resnet18", None, True, 3, True]],
        [0, 1, "Index", [128, 6]],
        [0, 1, "Index", [256, 7]],
        [-1, 1, "SPPF", [128, 5]],
    ],
    "head": [
        [-1, 1, "nn.Upsample", [None, 2, "nearest"]],
        [[-1, 1], 1, "Concat", [1]],
        [-1, 1, "C2f", [96]],
        [-1, 1, "Conv", [64, 3, 2]],
        [[-1, 3], 1, "Concat", [1]],
        [-1, 1, "C2f", [128]],
        [[6, 9], 1, "Detect", ["nc"]],
    ],
}

# Pixels; a row for each box, of its view, class, centre and size; and which classes each view has labels for.
Batch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]
Draw = Callable[[int, int], Batch]  # from the number of views and a seed


@dataclass(frozen=True)
class Boxed:
    """A picture with its label image. `labelled` says of each class whether its absence from that image is known."""

    image: Image.Image
    labels: Image.Image
    labelled: np.ndarray
    patient: str
    source: str


def boxes_of(labels: np.ndarray, regions: Sequence[tuple[int, ...]]) -> dict[int, np.ndarray]:
    """Return the left, top, right and bottom of each region that is present, by its index."""
    extents = {
        label: (found[1].start, found[0].start, found[1].stop, found[0].stop)
        for label, found in enumerate(ndimage.find_objects(labels), 1)
        if found
    }
    present = {index: [extents[label] for label in ids if label in extents] for index, ids in enumerate(regions)}
    return {
        index: np.array([*np.min(parts, axis=0)[:2], *np.max(parts, axis=0)[2:]], np.float32)
        for index, parts in present.items()
        if parts
    }


def new_detector(spec: DetectorSpec, *, offline: bool) -> Any:
    network = _built(len(spec.classes))
    if file := fetch_encoder(offline):
        _load_backbone(network.model[0].m, load_file(file))
    return network


def earlier_detector(spec: DetectorSpec, folder: Path, earlier: DetectorSpec) -> Any:
    """Load the network in `folder`, with the scores of `spec`'s classes. Those that it did not know start afresh."""
    network = _built(len(earlier.classes))
    load_exported(network, folder / WEIGHTS_FILE, np.zeros((1, 3, *earlier.shape), np.float32))
    head = network.model[-1]
    known = torch.tensor([name in earlier.classes for name in spec.classes])
    rows = [earlier.classes.index(name) if name in earlier.classes else 0 for name in spec.classes]
    for *_, last in head.cv3:
        last.weight = torch.nn.Parameter(last.weight[rows] * known[:, None, None, None])
        last.bias = torch.nn.Parameter(last.bias[rows].where(known, FRESH_LOGIT))
    head.no, head.nc = head.no - head.nc + len(rows), len(rows)
    head.dfl.requires_grad_(False)
    return network


def taught_detector(spec: DetectorSpec, teacher: Path, teacher_spec: OrganSpec) -> Any:
    """Build a network whose backbone is a CT segmenter's encoder, frozen."""
    network, segmenter = _built(len(spec.classes)), OrganNet(len(teacher_spec.classes), teacher_spec.shape, None)
    load_exported(segmenter, teacher / WEIGHTS_FILE, np.zeros((1, 1, *teacher_spec.shape), np.float32))
    weights = segmenter.encoder.state_dict()
    # The segmenter takes one centred channel, and YOLO three that run from 0 to 1.
    black, white = centred(np.array([0.0, 1.0]))
    weights["conv1.bias"] = weights["conv1.bias"] + black * weights["conv1.weight"].sum(dim=(1, 2, 3))
    weights["conv1.weight"] = weights["conv1.weight"].repeat(1, 3, 1, 1) * (white - black) / 3
    stages = network.model[0].m
    remove_batch_norm(stages)
    _load_backbone(stages, weights)
    stages.requires_grad_(False)
    return network


def picture_views(examples: Sequence[Boxed], regions: Sequence[tuple[int, ...]], spec: DetectorSpec) -> Draw:
    """Draw views of whole pictures."""

    def draw(count: int, seed: int) -> Batch:
        rng = np.random.default_rng(seed)
        chosen = [examples[index] for index in rng.integers(len(examples), size=count)]
        pixels, boxes = zip(*(_view(example, regions, spec, rng) for example in chosen), strict=True)
        rows = [(number, index, *box) for number, some in enumerate(boxes) for index, box in some.items()]
        return (
            torch.from_numpy(np.stack(pixels)).permute(0, 3, 1, 2),
            torch.from_numpy(np.array(rows, np.float32).reshape(-1, 6)),
            torch.from_numpy(np.stack([example.labelled for example in chosen])),
        )

    return draw


def body_views(slices: Sequence[LabelledSlice], organs: OrganSpec, teacher: OrganFinder | None) -> Draw:
    """Draw views of the body on CT slices, as the segmenter sees it. `teacher` labels what the masks do not cover."""
    if teacher:
        with progress("Labelling slices", len(slices), unit="slices") as advance:
            slices = list(slices)
            for number, labelled in enumerate(slices):
                slices[number] = _labelled_by(teacher, labelled, list(organs.classes))
                advance(1)
    views = SliceViews(slices, organs, device := best_device())
    taught = torch.tensor([bool(teacher and name in teacher.spec.classes) for name in organs.classes], device=device)
    black, white = centred(np.array([0.0, 1.0])).tolist()

    def draw(count: int, seed: int) -> Batch:
        batch = views.batch(count, organs.shape, seed)
        pixels = ((batch.pixels - black) / (white - black)).expand(-1, 3, -1, -1)
        return pixels, box_rows(batch.targets, len(taught)), (batch.known[:, 1:] | taught).float()

    return draw


def box_rows(targets: torch.Tensor, classes: int) -> torch.Tensor:
    """Box the values from 1 to `classes` in label images (views, rows, columns), as the rows of a `Batch`."""
    count, height, width = targets.shape
    rows, columns = (torch.arange(length, device=targets.device) for length in (height, width))
    places = torch.stack(torch.meshgrid(columns, rows, indexing="xy")).flatten(1).float().expand(count, -1, -1)
    values, empty = targets.flatten(1)[:, None].expand(-1, 2, -1), places.new_full((count, 2, UNLABELLED + 1), -1)
    first, last = (
        empty.scatter_reduce(2, values, places, end, include_self=False)[..., 1 : classes + 1].transpose(1, 2)
        for end in ("amin", "amax")
    )
    boxes = torch.cat([(first + last + 1) / 2, last + 1 - first], dim=2) / places.new_tensor([width, height] * 2)
    present = (last[..., 0] >= 0).nonzero()
    return torch.cat([present, boxes[*present.T]], dim=1)


def _labelled_by(teacher: OrganFinder, labelled: LabelledSlice, names: list[str]) -> LabelledSlice:
    if labelled.covered[0]:
        return labelled
    targets, (found, _) = labelled.targets.copy(), at_their_level(teacher.find(labelled.grey, upright=True))
    for position, name in enumerate(names, 1):
        if not labelled.covered[position] and name in found and found[name].confidence >= TEACHER_SURE:
            targets[found[name].mask & (targets == UNLABELLED)] = position
    return replace(labelled, targets=targets)


def _shares(box: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return a box's centre and size as shares of the picture."""
    return np.array([*(box[:2] + box[2:]) / 2, *(box[2:] - box[:2])]) / (shape[1::-1] * 2)


def fit_detector(network: Any, draw: Draw, count: int, schedule: Schedule, checkpoint: Path, recipe: str) -> Any:
    from ultralytics.utils.loss import v8DetectionLoss

    criteria: dict[Any, Any] = {}

    def loss(model: Any, seed: int, device: torch.device) -> torch.Tensor:
        pixels, targets, labelled = (part.to(device) for part in draw(count, seed))
        criterion = criteria[device] = criteria.get(device) or v8DetectionLoss(model)
        criterion.class_weights = labelled[:, None]
        with reduced_precision(device):
            output = model(pixels.contiguous(memory_format=torch.channels_last))
        output |= {name: output[name].float() for name in ("boxes", "scores")}
        batch = {"batch_idx": targets[:, 0], "cls": targets[:, 1], "bboxes": targets[:, 2:]}
        return criterion(output, batch)[0].sum() / count

    return fit(network, lambda rng: int(rng.integers(2**62)), loss, schedule, checkpoint, recipe, clip=LARGEST_GRADIENT)


def export_detector(network: Any, shape: tuple[int, int], path: Path, *, fine_tuned: bool = False) -> None:
    """Write the network in the layout of `yolo export format=onnx`."""
    network = network.to(memory_format=torch.contiguous_format).eval()
    network.model[-1].export, network.model[-1].format = True, "onnx"
    stream, sample = io.BytesIO(), torch.zeros(1, 3, *shape)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracing exporter is deprecated, but folds batch norm and takes a second
        torch.onnx.export(network, (sample,), stream, input_names=["images"], opset_version=17, dynamo=False)
    model = onnx.load_from_string(stream.getvalue())
    (store_weights_as_float16 if fine_tuned else store_weights_as_int8)(model)
    write_atomically(path, model.SerializeToString())


def _built(classes: int) -> Any:
    restrain_ultralytics()
    from ultralytics.nn.tasks import DetectionModel

    network = DetectionModel({**ARCHITECTURE, "nc": classes}, verbose=False)
    network.args = LOSS_GAINS
    return network


def _load_backbone(stages: torch.nn.Module, weights: dict[str, torch.Tensor]) -> None:
    places = {"conv1": 0, "bn1": 1, "layer1": 4, "layer2": 5, "layer3": 6}
    named = ((*name.split(".", 1), value) for name, value in weights.items())
    stages.load_state_dict({f"{places[stage]}.{rest}": value for stage, rest, value in named if stage in places})


def _view(
    example: Boxed, regions: Sequence[tuple[int, ...]], spec: DetectorSpec, rng: np.random.Generator
) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """Return randomly placed pixels, and the centre and size of each box as shares of the side."""
    wrong_way_up = spec.upright and rng.random() < TURNED_SHARE
    pose = POSES[0 if spec.upright and not wrong_way_up else rng.integers(int(wrong_way_up), len(POSES))]
    angle = np.radians(rng.normal(0, 6) + 90 * pose.quarter_turns)
    side = 2 * spec.size  # drawn large and then reduced, as `detect` reduces, and for finer boxes
    scale = max(example.image.size) / side * np.exp(rng.uniform(-0.3, 0.15) + rng.uniform(-0.08, 0.08, 2))
    matrix = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]) * scale
    matrix[:, 0] *= -1 if pose.mirrored else 1
    centre = np.array(example.image.size) * (0.5 + rng.uniform(-0.08, 0.08, 2))
    mapping = np.column_stack([matrix, centre - matrix @ (side / 2, side / 2)]).ravel().tolist()
    image = example.image.transform((side, side), Image.Transform.AFFINE, mapping, Image.Resampling.BILINEAR)
    pixels = np.atleast_3d(np.asarray(image.reduce(2), np.float32) / 255) ** np.float32(np.exp(rng.normal(0, 0.2)))
    pixels = pixels * np.float32(rng.uniform(0.85, 1.15))
    pixels += np.float32(rng.uniform(0, 0.03)) * rng.standard_normal(pixels.shape, np.float32)
    labels = np.asarray(example.labels.transform((side, side), Image.Transform.AFFINE, mapping))
    boxes = {} if wrong_way_up else boxes_of(labels, regions)
    return (
        np.broadcast_to(pixels.clip(0, 1), (spec.size, spec.size, 3)),
        {index: _shares(box, labels.shape) for index, box in boxes.items()},
    )
