"""`dxgraph train tuned-classifier`: a classifier with a small encoder of its own, measured on what it left out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from dxgraph.core.errors import InputError
from dxgraph.core.files import write_atomically
from dxgraph.core.settings import Settings
from dxgraph.tools.networks.classifier import Head
from dxgraph.tools.networks.library import ModelLibrary
from dxgraph.tools.networks.specs import OWN_PATCH, WEIGHTS_FILE, ClassifierSpec
from dxgraph.training.cards import cell, claim_folder, count_sources, write_description
from dxgraph.training.classifier_card import (
    OTHER_SOURCE_FILE,
    UNSEEN_SCORES_FILE,
    score_table,
    write_figures,
    write_unseen_scores,
)
from dxgraph.training.distillation import HEAD_GAIN, Distiller, TokenClassifier, unseen_logits
from dxgraph.training.encoder import SOURCE
from dxgraph.training.export import store_weights_as_int8, trace
from dxgraph.training.heads import SPOT_SOFTNESS, at_even_odds, has_many_sources
from dxgraph.training.labelled_views import CROP_MARGIN, UNLABELLED, Framed, Framer, read_classes
from dxgraph.training.loop import Schedule
from dxgraph.training.options import LabelOptions
from dxgraph.training.splits import split_manifest
from dxgraph.training.unet import ENCODER, fetch_encoder

LEARNING_RATE = 2e-3


@dataclass(frozen=True)
class TunedClassifierOptions(LabelOptions):
    size: int = 160
    batch: int = 32
    folds: int = 4
    crop_margin: float = CROP_MARGIN


def train_tuned_classifier(manifest: Path, out: Path, options: TunedClassifierOptions, settings: Settings) -> None:
    if options.start:
        raise InputError("To adapt a classifier to your pictures, use `dxgraph train classifier --from`.")
    if options.size % OWN_PATCH or not 4 * OWN_PATCH <= options.size <= 1024 or not 1.1 < options.crop_margin <= 8:
        raise InputError(
            f"--size is a multiple of {OWN_PATCH} from {4 * OWN_PATCH} to 1024, and --crop is from 1.1 to 8."
        )
    split = split_manifest(manifest, options)
    rows = split.learnt + split.held_out
    classes, labels = read_classes(manifest, rows, options)
    if options.spots and len(classes) > 2:
        raise InputError(f"With --spots, {options.label} must be yes or no.")
    spec = ClassifierSpec(
        modality=options.modality,
        size=options.size,
        classes=classes,
        pooling="spots" if options.spots else "whole",
        crop_margin=options.crop_margin if options.around else None,
    )
    claim_folder(out, spec.kind)
    framer, rows_with_labels = Framer(spec, options, ModelLibrary(settings)), list(zip(rows, labels, strict=True))
    pictures = framer.frame_all(rows_with_labels[: len(split.learnt)])
    held_out = _labelled(framer.frame_all(rows_with_labels[len(split.learnt) :]))
    labelled = _labelled(pictures)
    if absent := set(range(len(classes))) - {picture.label for picture in labelled}:
        raise InputError(f"{manifest}: no picture of the class {classes[min(absent)]} is left to learn from.")

    schedule = Schedule(options.steps, options.seed, LEARNING_RATE, workers=settings.threads)
    recipe = _recipe(pictures, f"{spec} {schedule} {options.folds}")
    distiller = Distiller(spec, schedule, options.batch, out, recipe, fetch_encoder(settings.offline))
    network = distiller.train(pictures, "model")
    by_source = has_many_sources(labelled)
    unseen = _cross_validate(distiller, pictures, options.folds, by_source)
    head, rescaled = at_even_odds(_head(network), labelled, unseen)
    _export(network, spec, out / WEIGHTS_FILE)
    head.save(out)

    probabilities = softmax(rescaled(unseen), axis=1)
    write_unseen_scores(
        out / (OTHER_SOURCE_FILE if by_source else UNSEEN_SCORES_FILE), labelled, probabilities, classes
    )
    title = "Each source scored by networks trained without it" if by_source else "Cross-validated by patient"
    measured = [(title, labelled, probabilities)]
    if held_out:
        logits = rescaled(unseen_logits(network, held_out, spec.size))
        measured.append(("On the patients held out of training", held_out, softmax(logits, axis=1)))
    card = [
        "## Training",
        "",
        f"`{SOURCE}` (Apache-2.0) was tuned for `{options.label}` ({', '.join(map(cell, classes))}) on "
        f"{count_sources(picture.source for picture in labelled)}. The first three stages of `timm/{ENCODER}` "
        f"(Apache-2.0) then learnt to give its tokens, at {spec.size} pixels, on {len(pictures)} pictures: "
        f"{options.steps} steps of {options.batch} augmented views and as many blends, seed {options.seed}.",
    ]
    for title, scored, scores in measured:
        card += ["", *score_table(title, scored, scores, {})]
    write_figures(out, *measured[-1][1:], classes)
    write_description(out, spec, card)


def _labelled(pictures: Sequence[Framed]) -> list[Framed]:
    return [picture for picture in pictures if picture.label != UNLABELLED]


def _cross_validate(distiller: Distiller, pictures: Sequence[Framed], folds: int, by_source: bool) -> np.ndarray:
    """Each labelled picture's logits from networks that saw nothing of its source, or of its patient. Else NaN."""
    labelled, classes = _labelled(pictures), range(len(distiller.spec.classes))
    unseen, labels = np.full((len(labelled), len(classes)), np.nan), np.array([picture.label for picture in labelled])

    def group_of(picture: Framed) -> str:
        return picture.source if by_source else picture.patient

    groups = np.array([group_of(picture) for picture in labelled])
    folds = min(folds, *(len(set(groups[labels == label])) for label in classes))
    if folds < 2:
        return unseen
    splitter = GroupKFold(folds) if by_source else StratifiedGroupKFold(folds)
    for number, (learnt, tested) in enumerate(splitter.split(labels, labels, groups), 1):
        if len(tested) and len(set(labels[learnt])) == len(classes):
            left_out = set(groups[tested])
            others = [picture for picture in pictures if group_of(picture) not in left_out]
            network = distiller.train(others, f"fold-{number}")
            unseen[tested] = unseen_logits(network, [labelled[index] for index in tested], distiller.spec.size)
    return unseen


def _head(network: TokenClassifier) -> Head:
    weights, bias = (HEAD_GAIN * part.detach().cpu().numpy() for part in (network.head.weight.T, network.head.bias))
    weights, bias = weights - weights[:, :1], bias - bias[0]
    if network.has_spots:
        return Head(weights, bias, softness=SPOT_SOFTNESS)
    return Head(np.vstack([0 * weights, weights]), bias)  # `whole` pooling puts the summary token before the mean


def _export(network: TokenClassifier, spec: ClassifierSpec, path: Path) -> None:
    encoder = network.encoder.to("cpu", memory_format=torch.contiguous_format)
    store_weights_as_int8(model := trace(encoder, torch.zeros(1, 3, spec.size, spec.size)))
    write_atomically(path, model.SerializeToString())


def _recipe(pictures: Sequence[Framed], described: str) -> str:
    """Hash what a checkpoint must have been written for."""
    digest = hashlib.sha256(described.encode())
    for picture in pictures:
        digest.update(f"{picture.label} {picture.source} {picture.patient}".encode() + picture.image.tobytes())
        digest.update(picture.lesion.tobytes() if picture.lesion else b"")
    return digest.hexdigest()
