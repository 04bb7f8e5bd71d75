"""The kinds of model that can be trained. A trainer is imported only when it is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from dxgraph.core.errors import InputError, MissingExtraError
from dxgraph.core.settings import Settings

EXTRAS = {
    "train": ("torch", "timm", "onnx", "safetensors"),
    "sam": ("segment_anything",),
    "yolo": ("ultralytics", "torch", "timm", "onnx", "safetensors"),
    "tune": ("torch", "transformers", "peft"),
}


@dataclass(frozen=True)
class Kind:
    """The module holds `train_KIND` and the class of its options."""

    module: str
    options: str
    extras: tuple[str, ...]


KINDS = {
    "segmenter": Kind("segmenter", "SegmenterOptions", ("train",)),
    "classifier": Kind("classifier", "ClassifierOptions", ()),
    "detector": Kind("detector", "DetectorOptions", ("yolo",)),
    "organs": Kind("organs.trainer", "OrganOptions", ("train",)),
    "sam": Kind("sam", "SamOptions", ("train", "sam")),
    "lora": Kind("lora", "LoraOptions", ("tune",)),
}


def train(kind: str, manifest: Path, out: Path, given: Mapping[str, Any], settings: Settings) -> None:
    """Train a model of this kind into the folder `out`. The same call again carries on from the last checkpoint."""
    for extra in KINDS[kind].extras:
        if not all(map(find_spec, EXTRAS[extra])):
            raise MissingExtraError(extra, f"`dxgraph train {kind}`")
    module = import_module(f"dxgraph.training.{KINDS[kind].module}")
    options = getattr(module, KINDS[kind].options)
    if strange := given.keys() - {field.name for field in fields(options)}:
        name = {"start": "from", "column": "input", "crop_margin": "crop", "regions": "region"}.get(
            min(strange), min(strange).replace("_", "-")
        )
        raise InputError(f"`dxgraph train {kind}` has no option --{name}; see `dxgraph train --help`.")
    if "holdout" in given and "validation" in given:
        raise InputError("Give --holdout or --validation, not both.")
    getattr(module, f"train_{kind}")(manifest, out, options(**given), settings)
