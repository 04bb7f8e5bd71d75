"""`dxgraph train classifier`: a linear head on the frozen encoder, cross-validated by patient. It needs no torch."""

import csv
import io
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from scipy.special import softmax
from sklearn.metrics import roc_auc_score, roc_curve

from dxgraph.core.errors import InputError
from dxgraph.core.files import write_atomically
from dxgraph.core.settings import Settings, describe_invalid
from dxgraph.inputs.manifests import ManifestRow
from dxgraph.inputs.values import parse_bool
from dxgraph.tools.networks.classifier import IMAGE_ENCODER, Head
from dxgraph.tools.networks.library import BUNDLED, ModelLibrary
from dxgraph.tools.networks.specs import LOCATOR_FILE, SPEC_FILE, ClassifierSpec
from dxgraph.training.cards import (
    CHECKPOINT_FOLDER,
    cell,
    claim_folder,
    count_sources,
    show_interval,
    with_interval,
    write_description,
)
from dxgraph.training.figures import Sample, spread, write_curves, write_samples
from dxgraph.training.heads import FOLDS, Fitting, fit_head
from dxgraph.training.labelled_views import Labelled, Viewer
from dxgraph.training.options import TrainingOptions
from dxgraph.training.splits import split_manifest
from dxgraph.training.starts import find_start


@dataclass(frozen=True)
class ClassifierOptions(TrainingOptions):
    steps: int = 200
    holdout: float = 0.0  # cross-validation measures on every patient
    column: str | None = None
    modality: str | None = None
    label: str = "ref_label"
    around: str | None = None  # the segmenter that finds the structure to look at
    pooling: str | None = None
    spots: str | None = None  # a column of masks that say where the sign is
    size: int | None = None
    blur: float | None = None
    views: int = 4


def train_classifier(manifest: Path, out: Path, options: ClassifierOptions, settings: Settings) -> None:
    library, start = ModelLibrary(settings), find_start(options.start, out, settings)
    earlier = start.library.classifier(start.name) if start else None
    needed = {options.label, options.spots or options.label}
    split = split_manifest(manifest, options, lambda row: needed <= row.references.keys())
    rows = split.learnt + split.held_out
    classes, labels = _classes(manifest, rows, options.label)
    if earlier and earlier.spec.crop_margin and not options.around:
        options = replace(options, around=_finder(earlier.spec, library))
    segmenter = library.segmenter(options.around) if options.around else None
    margin = (segmenter.spec.crop_margin or 1.7) if segmenter else None
    spec = _choose_spec(classes, margin, options, library, earlier.spec if earlier else None)
    claim_folder(out, spec.kind)

    encoder, kept = library.encoder(IMAGE_ENCODER), out / CHECKPOINT_FOLDER / "encoded"
    recipe = library.digest(options.around) if options.around else ""
    viewer = Viewer(spec, encoder, segmenter, options.views, options.column, options.spots, kept, recipe)
    labelled = list(zip(rows, labels, strict=True))
    pictures = viewer.look_at(labelled[: len(split.learnt)], options.seed)
    held_out = replace(viewer, views=1).look_at(labelled[len(split.learnt) :], options.seed)
    if absent := set(range(len(classes))) - {picture.label for picture in pictures}:
        raise InputError(f"{manifest}: no picture of the class {classes[min(absent)]} is left to learn from.")
    fitting = Fitting(options.steps, options.seed, earlier.head if earlier else None)
    head, unseen, other_source = fit_head(pictures, len(classes), fitting)
    head.save(out)
    probabilities = softmax(unseen, axis=1)
    write_unseen_scores(out / UNSEEN_SCORES_FILE, pictures, probabilities, classes)
    card = [
        "## Training",
        "",
        f"Logistic regression on the frozen `{IMAGE_ENCODER}` at {spec.size} pixels, with `{spec.pooling}` pooling"
        f"{f' and a blur of {spec.blur:g}' if spec.blur else ''}, "
        f"for `{options.label}` ({', '.join(map(cell, classes))}).",
        f"{options.views} views of each of {count_sources(picture.source for picture in pictures)}, "
        f"seed {options.seed}.",
        *([start.credit()] if start else []),
    ]
    measured = [(f"Cross-validated in up to {FOLDS} folds by patient", pictures, probabilities)]
    if held_out:
        measured.append(("On the patients held out of training", held_out, _chances(head, held_out)))
    for title, scored, scores in measured:
        before = {"Before fine-tuning": _chances(earlier.head, scored)} if earlier else {}
        card += ["", *score_table(title, scored, scores, before)]
    if other_source is not None:
        write_unseen_scores(out / OTHER_SOURCE_FILE, pictures, softmax(other_source, axis=1), classes)
        title = "Each source scored by a head that was fitted without it, which chose the regularisation"
        card += ["", *score_table(title, pictures, softmax(other_source, axis=1), {})]
    write_figures(out, *measured[-1][1:], classes)
    write_description(out, spec, card)
    shutil.rmtree(kept)  # it holds a small copy of every picture
    with suppress(OSError):
        kept.parent.rmdir()


def _chances(head: Head, pictures: Sequence[Labelled]) -> np.ndarray:
    return softmax([head.logits(picture.views[0].astype(np.float32)) for picture in pictures], axis=1)


def _finder(spec: ClassifierSpec, library: ModelLibrary) -> str:
    """The bundled segmenter that crops as this classifier expects."""
    for path in sorted(BUNDLED.glob(f"*/{SPEC_FILE}")):
        if path.with_name(LOCATOR_FILE).exists() and library.segmenter(path.parent.name).spec.modality == spec.modality:
            return path.parent.name
    raise InputError("The model to start from looks at a structure. Name the segmenter that finds it with --around.")


def _choose_spec(
    classes: tuple[str, ...],
    margin: float | None,
    options: ClassifierOptions,
    library: ModelLibrary,
    earlier: ClassifierSpec | None,
) -> ClassifierSpec:
    patch = library.encoder(IMAGE_ENCODER).spec.patch
    fields = earlier.model_dump() if earlier else {"size": 14 * patch, "pooling": "structure" if margin else "whole"}
    pooling = "spots" if options.spots else options.pooling
    chosen = {"modality": options.modality, "size": options.size, "pooling": pooling, "blur": options.blur}
    fields |= {"classes": classes, "encoder": IMAGE_ENCODER, "encoder_digest": library.digest(IMAGE_ENCODER)}
    fields |= {"crop_margin": fields.get("crop_margin") or margin}
    try:
        spec = ClassifierSpec.model_validate(
            fields | {name: value for name, value in chosen.items() if value is not None}
        )
    except ValidationError as error:
        raise InputError(f"Bad training option: {describe_invalid(error)}") from None
    if spec.size % patch or spec.size < 7 * patch:
        raise InputError(f"--size must be a multiple of {patch}, and at least {7 * patch}.")
    if (spec.pooling in ("structure", "sectors", "surround") and not margin) or (spec.pooling == "spots") != bool(
        options.spots
    ):
        raise InputError("Pooling over a structure or its surround needs --around; over spots, --spots.")
    for name in ("classes", "pooling", "blur", "encoder_digest"):
        if earlier and getattr(earlier, name) != getattr(spec, name):
            raise InputError(f"{options.start} has the {name} {getattr(earlier, name)}, which fine-tuning must keep.")
    return spec


def _classes(manifest: Path, rows: Sequence[ManifestRow], column: str) -> tuple[tuple[str, ...], list[int]]:
    """Yes and no in any spelling become 0 and 1; other labels are classes as written."""
    written = [row.references[column] for row in rows]
    try:
        written = [str(int(parse_bool(text, name=column))) for text in written]
    except InputError:
        written = [text.casefold() for text in written]
    classes = tuple(sorted(set(written)))
    if len(classes) < 2:
        raise InputError(f"{manifest}: {column} must hold at least two classes; it has {len(classes)}.")
    return classes, [classes.index(text) for text in written]


UNSEEN_SCORES_FILE, OTHER_SOURCE_FILE = "out_of_fold.csv", "other_source.csv"


def write_unseen_scores(
    path: Path, pictures: Sequence[Labelled], probabilities: np.ndarray, classes: Sequence[str]
) -> None:
    """Write out-of-fold scores for `dxgraph calibrate --values`. In-sample ones would flatter the classifier."""
    names, columns = (["classifier"], probabilities[:, 1:]) if len(classes) == 2 else (list(classes), probabilities)
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["id", *names])
    writer.writerows(
        [picture.id, *(f"{chance:.5f}" for chance in row)] for picture, row in zip(pictures, columns, strict=True)
    )
    write_atomically(path, stream.getvalue())


def score_table(
    title: str, pictures: Sequence[Labelled], probabilities: np.ndarray, others: Mapping[str, np.ndarray]
) -> list[str]:
    if np.isnan(probabilities).any():
        return ["There were too few patients in a class to cross-validate."]
    columns = {"AUC" if probabilities.shape[1] == 2 else "Accuracy": probabilities, **others}
    lines = [f"{title}, with 95% intervals by patient:", ""]
    lines += [f"| Source | Pictures | {' | '.join(columns)} |", "| --- " * (2 + len(columns)) + "|"]
    for source in dict.fromkeys(picture.source for picture in pictures):
        rows = [index for index, picture in enumerate(pictures) if picture.source == source]
        labels, patients = np.array([pictures[row].label for row in rows]), [pictures[row].patient for row in rows]
        if probabilities.shape[1] > 2 or len(set(labels)) > 1:
            figures = (with_interval(partial(_figure, labels, column[rows]), patients) for column in columns.values())
            lines.append(f"| {cell(source) or 'all'} | {len(rows)} | {' | '.join(map(show_interval, figures))} |")
    return lines


def _figure(labels: np.ndarray, probabilities: np.ndarray, drawn: np.ndarray) -> float:
    truth, scores = labels[drawn], probabilities[drawn]
    if probabilities.shape[1] > 2:
        return float((scores.argmax(axis=1) == truth).mean())
    return float(roc_auc_score(truth, scores[:, 1])) if 0 < truth.sum() < len(truth) else np.nan


def write_figures(out: Path, pictures: Sequence[Labelled], probabilities: np.ndarray, classes: Sequence[str]) -> None:
    if np.isnan(probabilities).any():
        return
    labels, curves = np.array([picture.label for picture in pictures]), {}
    for label in range(len(classes) == 2, len(classes)):
        if 0 < (labels == label).sum() < len(labels):
            false_alarms, found, _ = roc_curve(labels == label, probabilities[:, label])
            curves[f"Class {classes[label]}"] = list(zip(false_alarms, found, strict=True))
    if curves:
        write_curves(out, "roc", "1 − specificity", "Sensitivity", curves)
    right = probabilities[np.arange(len(labels)), labels]
    captions = [
        f"Is {classes[picture.label]}, given {chance:.2f}: {picture.id}"
        for picture, chance in zip(pictures, right, strict=True)
    ]
    write_samples(out, [Sample(pictures[index].shown, captions[index]) for index in spread(right.tolist())])
