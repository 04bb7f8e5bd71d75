"""`dxgraph train detector`: YOLO, from boxes around the structures of a manifest's masks."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from pydantic import ValidationError

from dxgraph.core.errors import InputError
from dxgraph.core.files import write_atomically
from dxgraph.core.settings import Settings, describe_invalid
from dxgraph.inputs.tables import read_table
from dxgraph.tools.detection.network import Box, Detector, DetectorSpec
from dxgraph.tools.networks.body import POSE_FILE
from dxgraph.tools.networks.library import read_spec
from dxgraph.tools.networks.organs import OrganSpec
from dxgraph.tools.networks.specs import WEIGHTS_FILE
from dxgraph.training.cards import cell, claim_folder, count_sources, write_description
from dxgraph.training.detector_fit import (
    BATCH,
    Boxed,
    body_views,
    boxes_of,
    earlier_detector,
    export_detector,
    fit_detector,
    new_detector,
    picture_views,
    taught_detector,
)
from dxgraph.training.figures import MOST_SAMPLES, Sample, write_samples
from dxgraph.training.loop import Schedule, checkpoint_path
from dxgraph.training.manifest_columns import patient_of, source_of
from dxgraph.training.options import TrainingOptions
from dxgraph.training.organs.slices import read_slices
from dxgraph.training.outlined_scans import Outlined, has_mask, no_masks, read_outlined
from dxgraph.training.splits import split_manifest
from dxgraph.training.starts import find_start
from dxgraph.training.warm_start import FINE_TUNING_RATE

LEARNING_RATE = 1.5e-3
CLASS_NAMES = "classes.csv"
TAUGHT = (
    "The segmenter {} (SHA-256 {}) gave it its backbone, its pose classifier, and boxes for the classes that a mask "
    "does not cover. That model's data and terms also apply."
)

Regions = dict[str, tuple[int, ...]]


@dataclass(frozen=True)
class DetectorOptions(TrainingOptions):
    """Without `regions`, each label is a class, named by a classes.csv (id, name) beside the manifest if there is one.

    `upright` is by default true when a class has a side in its name, which only the orientation can tell.
    """

    column: str | None = None
    modality: str | None = None
    regions: Regions | None = None
    size: int = 192
    teacher: str | None = None  # a CT segmenter that lends its encoder, its pose classifier and its labels
    upright: bool | None = None
    rate: float | None = None
    batch: int = BATCH


def train_detector(manifest: Path, out: Path, options: DetectorOptions, settings: Settings) -> None:
    """Train YOLO into `out`. The same call again carries on from the last checkpoint."""
    start, split = find_start(options.start, out, settings), split_manifest(manifest, options, has_mask)
    teacher = find_start(options.teacher, out, settings)
    finder = teacher.library.organs(teacher.name) if teacher else None
    earlier = read_spec(start.folder, DetectorSpec) if start else None
    donor = teacher or (start if earlier and earlier.body else None)  # of the pose classifier
    if donor and (options.regions or options.size % 64):
        raise InputError("A detector of the body on CT takes no --region, and its --size is a multiple of 64.")
    outlined, spared = (read_outlined(rows, options.column)[0] for rows in (split.learnt, split.held_out))
    if not outlined:
        raise no_masks(manifest)
    by_source: dict[str, set[int]] = defaultdict(set)
    for scan in outlined:
        by_source[source_of(scan.row)].update(np.flatnonzero(np.bincount(scan.labels.ravel())).tolist())
    regions = _regions(manifest, set().union(*by_source.values()) - {0}, options.regions)
    spec = _spec(regions, options, options.modality or outlined[0].row.cells.get("modality"))
    spec = spec.model_copy(update={"body": True, "upright": True, "least_score": 0.02}) if donor else spec
    # A data set that never shows a class is taken not to label it, and so teaches nothing about it.
    labelled = {
        source: np.array([not labels.isdisjoint(ids) for ids in regions.values()], np.float32)
        for source, labels in by_source.items()
    }
    learnt = [_boxed(scan, labelled[source_of(scan.row)], spec.size) for scan in outlined]
    held_out = [_boxed(scan, np.ones(len(regions)), spec.size) for scan in spared]
    claim_folder(out, spec.kind)

    rate = options.rate or (FINE_TUNING_RATE if start else LEARNING_RATE)
    schedule = Schedule(options.steps, options.seed, rate, fine_tuning=bool(start))
    ids = list(regions.values())
    chosen = (ids, schedule, options.batch, start and start.digest, teacher and teacher.digest)
    recipe = hashlib.sha256(f"{spec.model_dump_json()} {chosen}".encode())
    for boxed in learnt:
        recipe.update(boxed.image.tobytes() + boxed.labels.tobytes())
    torch.manual_seed(options.seed)
    if start and earlier:
        network = earlier_detector(spec, start.folder, earlier)
    elif teacher and finder:
        network = taught_detector(spec, teacher.folder, finder.spec)
    else:
        network = new_detector(spec, offline=settings.offline)
    if donor:
        slices, _, classes = read_slices(split, options.column)
        draw = body_views(slices, OrganSpec(size=spec.size, classes=classes), finder)
        write_atomically(out / POSE_FILE, (donor.folder / POSE_FILE).read_bytes())
    else:
        draw = picture_views(learnt, ids, spec)
    network = fit_detector(network, draw, options.batch, schedule, checkpoint_path(out, "model"), recipe.hexdigest())
    export_detector(network, spec.shape, out / WEIGHTS_FILE, fine_tuned=bool(start))

    detector, shown = Detector.of_folder(out, spec, settings.threads), held_out or learnt
    validated_on, table = measure_detector(detector, held_out, ids)
    write_samples(out, [_sample(detector, example, ids) for example in shown[:: max(1, len(shown) // MOST_SAMPLES)]])
    card = [
        "## Training",
        "",
        f"An ultralytics YOLO neck and head on three stages of a ResNet-18, at {spec.size} pixels, for "
        f"{len(regions)} classes. Ultralytics is AGPL-3.0, and holds that the models trained with it are too.",
        f"{options.steps} steps of {options.batch} augmented views, seed {options.seed}, on "
        f"{count_sources(example.source for example in learnt)} "
        f"({len({example.patient for example in learnt})} patients).",
        *([start.credit()] if start else []),
        *([TAUGHT.format(cell(Path(teacher.name).name), teacher.digest[:12])] if teacher else []),
        "",
        *table,
    ]
    write_description(out, spec.model_copy(update={"validated_on": validated_on}), card)


def measure_detector(
    detector: Detector, examples: Sequence[Boxed], regions: Sequence[tuple[int, ...]]
) -> tuple[dict[str, int], list[str]]:
    """Return how many of these patients show each class, and a table of how well its top box fits."""
    if not examples:
        return {}, ["No patient was held out, so nothing was measured."]
    overlaps: dict[str, list[float]] = defaultdict(list)
    patients: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        found = detector.detect(example.image, upright=True)
        for index, truth in boxes_of(np.asarray(example.labels), regions).items():
            name = detector.spec.classes[index]
            patients[name].add(example.patient)
            overlaps[name].append(_overlap(truth, np.ravel(found[name].corners[::2])) if name in found else 0.0)
    lines = ["The top box of each class, on the patients held out of training:", ""]
    lines += ["| Class | Patients | Images | Found, IoU ≥ 0.5 | Mean IoU |", "| --- | --- | --- | --- | --- |"]
    for name in filter(overlaps.__contains__, detector.spec.classes):
        some = np.array(overlaps[name])
        lines.append(
            f"| {cell(name)} | {len(patients[name])} | {len(some)} | {(some >= 0.5).mean():.2f} | {some.mean():.2f} |"
        )
    return {name: len(some) for name, some in patients.items()}, lines


def _sample(detector: Detector, example: Boxed, regions: Sequence[tuple[int, ...]]) -> Sample:
    shape, boxes = example.image.size[::-1], boxes_of(np.asarray(example.labels), regions)
    truth = {detector.spec.classes[index]: Box(*[*box.tolist(), 1]).filled(shape) for index, box in boxes.items()}
    found = detector.detect(example.image, upright=True)
    return Sample(example.image, example.patient, truth, {name: found[name].filled(shape) for name in found})


def _overlap(first: np.ndarray, second: np.ndarray) -> float:
    shared = np.prod((np.minimum(first[2:], second[2:]) - np.maximum(first[:2], second[:2])).clip(0))
    return float(shared / (np.prod(first[2:] - first[:2]) + np.prod(second[2:] - second[:2]) - shared))


def _regions(manifest: Path, labels: set[int], chosen: Regions | None) -> Regions:
    if not labels:
        raise InputError(f"{manifest}: every mask is empty.")
    if absent := {label for ids in (chosen or {}).values() for label in ids} - labels:
        present = ", ".join(map(str, sorted(labels)))
        raise InputError(f"{manifest}: no mask has the label {min(absent)}; they have {present}.")
    if chosen:
        return chosen
    table = manifest.with_name(CLASS_NAMES)
    names = {row.cells.get("id"): row.cells.get("name") for row in read_table(table)} if table.is_file() else {}
    regions: Regions = {}
    for label in sorted(labels):
        name = names.get(str(label)) or f"label_{label}"
        regions[name] = (*regions.get(name, ()), label)
    return regions


def _spec(regions: Regions, options: DetectorOptions, modality: str | None) -> DetectorSpec:
    sided = any({"left", "right"}.intersection(re.split(r"[\W_]", name.lower())) for name in regions)
    upright = sided if options.upright is None else options.upright
    try:
        return DetectorSpec(modality=modality, size=options.size, classes=tuple(regions), upright=upright)
    except ValidationError as error:
        raise InputError(f"Bad training option: {describe_invalid(error)}") from None


def _boxed(outlined: Outlined, labelled: np.ndarray, size: int) -> Boxed:
    image = outlined.image.copy()
    image.thumbnail((2 * size, 2 * size))
    labels = Image.fromarray(outlined.labels).resize(image.size, Image.Resampling.NEAREST)
    return Boxed(image, labels, labelled, patient_of(outlined.row), source_of(outlined.row))
