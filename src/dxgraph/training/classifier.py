"""`dxgraph train classifier`: a linear head on the frozen encoder, cross-validated by patient. It needs no torch."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pydantic import ValidationError
from scipy.special import softmax

from dxgraph.core.errors import InputError
from dxgraph.core.settings import Settings, describe_invalid
from dxgraph.tools.networks.classifier import IMAGE_ENCODER, Head
from dxgraph.tools.networks.library import BUNDLED, ModelLibrary
from dxgraph.tools.networks.specs import LOCATOR_FILE, SPEC_FILE, WEIGHTS_FILE, ClassifierSpec
from dxgraph.training.cards import (
    CHECKPOINT_FOLDER,
    cell,
    claim_folder,
    count_sources,
    write_description,
)
from dxgraph.training.classifier_card import (
    OTHER_SOURCE_FILE,
    UNSEEN_SCORES_FILE,
    score_table,
    write_figures,
    write_unseen_scores,
)
from dxgraph.training.heads import FOLDS, Fitting, fit_head
from dxgraph.training.labelled_views import CROP_MARGIN, Encoded, Framer, Viewer, is_labelled, read_classes
from dxgraph.training.options import LabelOptions
from dxgraph.training.splits import split_manifest
from dxgraph.training.starts import find_start


@dataclass(frozen=True)
class ClassifierOptions(LabelOptions):
    steps: int = 200
    pooling: str | None = None
    size: int | None = None
    blur: float | None = None
    views: int = 4


def train_classifier(manifest: Path, out: Path, options: ClassifierOptions, settings: Settings) -> None:
    library, start = ModelLibrary(settings), find_start(options.start, out, settings)
    earlier = start.library.classifier(start.name) if start else None
    split = split_manifest(manifest, options, lambda row: is_labelled(row, options))
    rows = split.learnt + split.held_out
    classes, labels = read_classes(manifest, rows, options)
    if earlier and earlier.spec.crop_margin and not options.around:
        options = replace(options, around=_finder(earlier.spec, library))
    segmenter = library.segmenter(options.finder) if options.finder else None
    margin = ((segmenter and segmenter.spec.crop_margin) or CROP_MARGIN) if options.around else None
    spec = _choose_spec(classes, margin, options, library, earlier.spec if earlier else None)
    claim_folder(out, spec.kind)

    encoder, kept = (earlier and earlier.encoder) or library.encoder(IMAGE_ENCODER), out / CHECKPOINT_FOLDER / "encoded"
    recipe = f"{options.finder and library.digest(options.finder)} {start and start.digest}"
    viewer = Viewer(Framer(spec, options, library), encoder, options.views, kept, recipe)
    labelled = list(zip(rows, labels, strict=True))
    pictures = viewer.look_at(labelled[: len(split.learnt)], options.seed)
    held_out = replace(viewer, views=1).look_at(labelled[len(split.learnt) :], options.seed)
    if absent := set(range(len(classes))) - {picture.label for picture in pictures}:
        raise InputError(f"{manifest}: no picture of the class {classes[min(absent)]} is left to learn from.")
    fitting = Fitting(options.steps, options.seed, earlier.head if earlier else None)
    head, unseen, other_source = fit_head(pictures, len(classes), fitting)
    if start and not spec.encoder:
        shutil.copyfile(start.folder / WEIGHTS_FILE, out / WEIGHTS_FILE)
    head.save(out)
    probabilities = softmax(unseen, axis=1)
    write_unseen_scores(out / UNSEEN_SCORES_FILE, pictures, probabilities, classes)
    card = [
        "## Training",
        "",
        f"Logistic regression on the frozen `{spec.encoder or WEIGHTS_FILE}` at {spec.size} pixels, "
        f"with `{spec.pooling}` pooling"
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


def _chances(head: Head, pictures: Sequence[Encoded]) -> np.ndarray:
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
    if not earlier or earlier.encoder:
        fields |= {"encoder": IMAGE_ENCODER, "encoder_digest": library.digest(IMAGE_ENCODER)}
    fields |= {"classes": classes, "crop_margin": fields.get("crop_margin") or margin}
    try:
        spec = ClassifierSpec.model_validate(
            fields | {name: value for name, value in chosen.items() if value is not None}
        )
    except ValidationError as error:
        raise InputError(f"Bad training option: {describe_invalid(error)}") from None
    if spec.encoder and (spec.size % patch or spec.size < 7 * patch):
        raise InputError(f"--size must be a multiple of {patch}, and at least {7 * patch}.")
    if (spec.pooling in ("structure", "sectors", "surround") and not margin) or (spec.pooling == "spots") != bool(
        options.spots
    ):
        raise InputError("Pooling over a structure or its surround needs --around; over spots, --spots.")
    for name in ("classes", "pooling", "blur", "encoder_digest" if spec.encoder else "size"):
        if earlier and getattr(earlier, name) != getattr(spec, name):
            raise InputError(f"{options.start} has the {name} {getattr(earlier, name)}, which fine-tuning must keep.")
    return spec
