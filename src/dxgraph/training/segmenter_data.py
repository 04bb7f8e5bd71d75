"""From a manifest and options to what a segmenter is to be, and the examples on each side of the split."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from dxgraph.core.errors import InputError
from dxgraph.core.settings import Settings, describe_invalid
from dxgraph.inputs.manifests import ManifestRow
from dxgraph.tools.networks.library import ModelLibrary, read_spec
from dxgraph.tools.networks.specs import SegmenterSpec
from dxgraph.tools.registry import load_registry
from dxgraph.training.options import TrainingOptions
from dxgraph.training.outlined_scans import Outlined, has_mask, no_masks, partly_outlined, read_outlined
from dxgraph.training.splits import split_manifest
from dxgraph.training.starts import Start, find_start
from dxgraph.training.views import Example


@dataclass(frozen=True)
class OutlineOptions(TrainingOptions):
    """Options that are None follow `start`, or the bundled model for the same input and labels, or suit the data."""

    column: str | None = None
    modality: str | None = None
    regions: dict[str, tuple[int, ...]] | None = None
    size: int | None = None
    crop_margin: float | None = None
    field_mm: float | None = None
    context_mm: float | None = None
    paired: bool | None = None
    upright: bool | None = None


@dataclass(frozen=True)
class Material:
    """`like` is the model whose shape was followed: `start`, or the one that this can stand in for."""

    spec: SegmenterSpec
    learnt: list[Example]
    held_out: list[Example]
    start: Start | None
    like: Path | None

    def changed(self, **fields: Any) -> "Material":
        return replace(self, spec=_checked(self.spec.model_dump() | fields))

    def recipe(self, schedule: object) -> str:
        """Hash what a checkpoint must have been written for."""
        described = f"{self.spec.model_dump_json(exclude_defaults=True)} {schedule}"
        digest = hashlib.sha256((described + (self.start.digest if self.start else "")).encode())
        for example in self.learnt:
            for image in (example.image, *example.outlines.values()):
                digest.update(image.tobytes())
        return digest.hexdigest()


def gather(manifest: Path, out: Path, options: OutlineOptions, settings: Settings, *, usual_size: int) -> Material:
    start = find_start(options.start, out, settings)
    if start and (options.context_mm or options.paired):
        raise InputError(
            "A fine-tuned model keeps its channels, so --from goes with neither --context-mm nor --paired."
        )
    split = split_manifest(manifest, options, has_mask)
    outlined, unmasked = read_outlined(split.learnt, options.column)
    if not outlined:
        raise no_masks(manifest)
    labels = sorted(
        {int(label) for scan in outlined for label in np.flatnonzero(np.bincount(scan.labels.ravel()))} - {0}
    )
    if not labels:
        raise InputError(f"{manifest}: every mask is empty.")
    modality = options.modality or outlined[0].row.cells.get("modality")
    like = start.folder if start else _stands_in_for(outlined[0].column, labels, modality, settings)
    fields: dict[str, Any] = read_spec(like, SegmenterSpec).model_dump() if like else {"size": usual_size}
    if not like or not {label for region in fields["regions"].values() for label in region} & set(labels):
        fields["regions"] = {f"label_{label}": (label,) for label in labels}
    if not start:
        in_colour = any(scan.image.mode == "RGB" for scan in outlined) and not options.paired
        fields["channels"] = (3 if options.context_mm or in_colour else 1) + bool(options.paired)
        fields |= {"context_mm": None, "paired": False}
        if not all(scan.spacing_mm for scan in outlined):
            fields["field_mm"] = None
    chosen = vars(options) | {"modality": modality}
    spec = _checked(
        fields | {name: chosen[name] for name in SegmenterSpec.model_fields if chosen.get(name) is not None}
    )
    if absent := set(spec.labels) - set(labels):
        raise InputError(
            f"{manifest}: no mask has the label {min(absent)}; they have {', '.join(map(str, labels))}. "
            "Say what to learn with --region."
        )
    if spec.field_mm and not all(scan.spacing_mm for scan in outlined):
        raise InputError(f"{manifest}: a fixed field of view needs every picture's spacing_mm.")
    if options.context_mm and not all(scan.from_volume for scan in outlined):
        raise InputError(f"{manifest}: --context-mm needs volumes.")
    if options.paired and not any(scan.partner for scan in outlined):
        raise InputError(f"{manifest}: --paired needs two segmented columns such as view_before and view_after.")

    def examples(whole: Sequence[Outlined], partly: list[ManifestRow]) -> list[Example]:
        return [scan.example(spec) for scan in whole] + list(partly_outlined(partly, options.column, spec))

    held_out = examples(*read_outlined(split.held_out, options.column))
    return Material(spec, examples(outlined, unmasked), held_out, start, like)


def _checked(fields: dict[str, Any]) -> SegmenterSpec:
    try:
        return SegmenterSpec.model_validate(fields)
    except ValidationError as error:
        raise InputError(f"Bad training option: {describe_invalid(error)}") from None


def _stands_in_for(column: str, labels: list[int], modality: str | None, settings: Settings) -> Path | None:
    """The segmenter that a tool runs on this input, if it has these labels."""
    library = ModelLibrary(settings)
    for action in load_registry().actions.values():
        if action.tool == "segmentation" and column in action.reads:
            for folder in map(library.folder, filter(library.has, action.models)):
                try:
                    spec = read_spec(folder, SegmenterSpec)
                except InputError:
                    continue  # another kind of model, such as the segmenter's encoder
                if spec.labels == labels and modality in (None, spec.modality):
                    return folder
    return None
