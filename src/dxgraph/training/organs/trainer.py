"""`dxgraph train organs`: a first network learns from partial labels, then teaches itself the rest."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import nn

from dxgraph.core.errors import InputError
from dxgraph.core.settings import Settings
from dxgraph.tools.networks.body import POSE_FILE, POSE_SIZE
from dxgraph.tools.networks.organs import OrganFinder, OrganSpec
from dxgraph.tools.networks.specs import WEIGHTS_FILE
from dxgraph.training.cards import cell, claim_folder, count_sources, write_description
from dxgraph.training.export import export_network
from dxgraph.training.figures import MOST_SAMPLES, Sample, write_samples
from dxgraph.training.loop import Schedule, best_device, checkpoint_path, fit
from dxgraph.training.manifest_columns import patient_rank
from dxgraph.training.options import TrainingOptions
from dxgraph.training.organs.fitting import BATCH, organ_loss, pose_loss, spread_labels
from dxgraph.training.organs.slices import LabelledSlice, count_patients, read_slices, with_places
from dxgraph.training.organs.views import SliceViews
from dxgraph.training.outlined_scans import has_mask, no_masks
from dxgraph.training.quantisation import CALIBRATION_PICTURES
from dxgraph.training.splits import split_manifest
from dxgraph.training.starts import find_start
from dxgraph.training.unet import ENCODER, OrganNet, PoseNet, fetch_encoder
from dxgraph.training.warm_start import FINE_TUNING_RATE, load_exported

FIRST_SHARE, POSE_SHARE = 0.5, 0.25


@dataclass(frozen=True)
class OrganOptions(TrainingOptions):
    steps: int = 4500
    holdout: float = 0.2
    column: str | None = None
    size: int = 256
    rate: float | None = None
    batch: int = BATCH


class Probabilities(nn.Module):
    """A softmax over the classes, written out: ONNX Runtime's own takes as long as the whole U-Net."""

    def forward(self, logits: torch.Tensor) -> torch.Tensor:
        odds = logits.clamp(-60, 80).exp()  # far beyond any logit, and within the range of a float
        columns = odds.reshape(odds.shape[0], odds.shape[1], -1)
        return (columns / (odds.new_ones(1, odds.shape[1]) @ columns)).reshape(odds.shape)


def train_organs(manifest: Path, out: Path, options: OrganOptions, settings: Settings) -> None:
    """Train the CT segmenter into `out`.

    Patients are few, so those that `holdout` spares are learnt once measured. The user's own split never is.
    """
    if options.size % 64 or not 64 <= options.size <= 1024:
        raise InputError("For organs, --size is a multiple of 64, up to 1024.")
    start, split = (
        find_start(options.start, out, settings),
        split_manifest(manifest, replace(options, holdout=0), has_mask),
    )
    if not split.learnt:
        raise no_masks(manifest)
    slices, validation, classes = read_slices(split, options.column)
    spec = OrganSpec(modality="ct", size=options.size, classes=classes)
    claim_folder(out, spec.kind)
    first, held_out = (slices, validation) if validation else hold_out(slices, options.holdout)
    recipe = _recipe(slices, options, start.digest if start else "")
    lightly = bool(start) and not options.rate
    device = best_device()
    everyone = SliceViews(slices, spec, device)

    def sample(shape: tuple[int, int]) -> np.ndarray:
        return everyone.batch(CALIBRATION_PICTURES, shape, 0).pixels.cpu().numpy()

    def stage(name: str, network: nn.Module, views: SliceViews, share: float, rate: float) -> nn.Module:
        file, shape, loss = (
            (POSE_FILE, (POSE_SIZE, POSE_SIZE), pose_loss) if name == "pose" else (WEIGHTS_FILE, spec.shape, organ_loss)
        )
        steps, rate = max(1, round(options.steps * share)), options.rate or (FINE_TUNING_RATE if start else rate)
        network = fit(
            network,
            lambda rng: int(rng.integers(2**62)),  # only a seed, as the views are made on the device
            lambda network, seed, _: loss(network, views, shape, options.batch, seed),
            Schedule(steps, options.seed, rate, fine_tuning=bool(start)),
            checkpoint_path(out, name),
            recipe,
            clip=2.0,
        )
        export_network(nn.Sequential(network, Probabilities()), sample(shape), out / file, fine_tuned=lightly)
        return network

    torch.manual_seed(options.seed)
    encoder_file = None if start else fetch_encoder(settings.offline)
    network: nn.Module = OrganNet(len(classes), spec.shape, encoder_file)
    pose = PoseNet(encoder_file)
    if start:
        earlier = list(start.library.organs(start.name).spec.classes)
        kept = [0, *(earlier.index(name) + 1 if name in earlier else None for name in classes)]
        load_exported(network, start.folder / WEIGHTS_FILE, sample(spec.shape), kept)
        load_exported(pose, start.folder / POSE_FILE, sample((POSE_SIZE, POSE_SIZE)))

    stage("pose", pose, everyone, POSE_SHARE, 1.5e-3)
    known = everyone if validation else SliceViews(first, spec, device)
    network = stage("partial-labels", network, known, FIRST_SHARE, 3e-3)
    taught = list(spread_labels(network, slices, spec))
    spec = with_places(spec, taught)
    measured = spec if validation else measure_classes(OrganFinder(out, spec, settings.threads), held_out)
    stage("self-training", network, SliceViews(taught, spec, device), 1 - FIRST_SHARE, 2e-3)

    finder = OrganFinder(out, spec, settings.threads)
    spec = measure_classes(finder, validation) if validation else measured
    write_samples(out, samples(finder, held_out or slices))
    patients = len({labelled.patient for labelled in held_out})
    card = [
        "## Training",
        "",
        f"A U-Net at {spec.size} by {spec.shape[0]} pixels, and a network that finds the slice's flip and turn, both "
        f"on the first three stages of `timm/{ENCODER}` (Apache-2.0). {options.steps} steps of {options.batch} "
        f"augmented views, seed {options.seed}, on {count_sources(labelled.source for labelled in slices)} "
        f"({count_patients(slices)} patients). After {FIRST_SHARE:.0%} of the steps the network labels "
        "the classes that each mask does not cover, and learns from those too.",
        *([start.credit()] if start else []),
        "",
        f"The table measures the finished network on {patients} patients that it never saw."
        if validation
        else f"The table measures the network at that point, on {patients} patients that it had not yet seen.",
        "Recall is the share of the slices showing a structure on which it is found.",
        "",
        *class_table(spec),
    ]
    write_description(out, spec, card)


def _recipe(slices: Sequence[LabelledSlice], options: OrganOptions, start: str) -> str:
    chosen = (options.steps, options.batch, options.seed, options.holdout, options.size, options.rate, start)
    digest = hashlib.sha256(repr(chosen).encode())
    for labelled in slices:
        digest.update(labelled.grey.tobytes() + labelled.targets.tobytes())
    return digest.hexdigest()


def hold_out(slices: Sequence[LabelledSlice], share: float) -> tuple[list[LabelledSlice], list[LabelledSlice]]:
    """Split by patient. Each source gives up its share, rounded down, so a class's only patient is learnt from."""
    patients = defaultdict(set)
    for labelled in slices:
        patients[labelled.source, labelled.covered.tobytes()].add(labelled.patient)
    held = set()
    for names in patients.values():
        shuffled = sorted(names, key=patient_rank)
        held.update(shuffled[: int(share * len(names))])
    return [labelled for labelled in slices if labelled.patient not in held], [
        labelled for labelled in slices if labelled.patient in held
    ]


def measure_classes(finder: OrganFinder, slices: Sequence[LabelledSlice]) -> OrganSpec:
    """Return the finder's description with each class's recall and Dice."""
    dice, patients = defaultdict(list), defaultdict(set)
    for labelled in slices:
        found = finder.find(labelled.grey, upright=True).found
        for position, name in enumerate(finder.spec.classes, 1):
            if (truth := labelled.targets == position).any():
                mask = found[name].mask if name in found else np.zeros_like(truth)
                dice[name].append(2 * (truth & mask).sum() / (truth.sum() + mask.sum()))
                patients[name].add(labelled.patient)
    classes = dict(finder.spec.classes)
    for name, scores in dice.items():
        recall, mean = (round(float(np.mean(values)), 3) for values in (np.array(scores) > 0, scores))
        classes[name] = classes[name].model_copy(
            update={"validated_on": len(patients[name]), "recall": recall, "dice": mean}
        )
    return finder.spec.model_copy(update={"classes": classes})


def samples(finder: OrganFinder, slices: Sequence[LabelledSlice]) -> list[Sample]:
    return [
        Sample(
            Image.fromarray(labelled.grey),
            labelled.patient,
            {name: labelled.targets == position for position, name in enumerate(finder.spec.classes, 1)},
            {name: found.mask for name, found in finder.find(labelled.grey, upright=True).found.items()},
        )
        for labelled in slices[:: max(1, len(slices) // MOST_SAMPLES)]
    ]


def class_table(spec: OrganSpec) -> list[str]:
    lines = ["| Structure | Labelled patients | Held-out patients | Recall | Dice |", "| --- | --- | --- | --- | --- |"]
    for name, organ in spec.classes.items():
        figures = "not measured | " if organ.recall is None else f"{organ.recall:.2f} | {organ.dice:.2f}"
        lines.append(f"| {cell(name)} | {organ.patients} | {organ.validated_on} | {figures} |")
    return lines
