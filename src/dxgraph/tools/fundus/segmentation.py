"""Outlining the optic disc and cup, with the bundled segmenter or from the user's mask."""

import itertools
from pathlib import Path

import numpy as np
from scipy import ndimage

from dxgraph.core.errors import InputError
from dxgraph.core.evidence import Evidence, Notice
from dxgraph.inputs.images import read_picture
from dxgraph.inputs.mask_codes import Nesting
from dxgraph.inputs.masks import read_mask
from dxgraph.inputs.scans import Picture
from dxgraph.inputs.values import parse_labels
from dxgraph.tools.common_inputs import LABELS, MASK
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Outcome, Unusable
from dxgraph.tools.drawing import contours, figure
from dxgraph.tools.fundus import checks
from dxgraph.tools.fundus.declarations import (
    CUP,
    DISC_CUP,
    FELLOW_DISC_CUP,
    FELLOW_FUNDUS,
    FUNDUS,
    RIM,
    STRUCTURES,
)
from dxgraph.tools.fundus.figures import draw_disc
from dxgraph.tools.fundus.geometry import DiscShape
from dxgraph.tools.fundus.photograph import Photograph, photograph_of
from dxgraph.tools.networks.segmenter import ALL_FLIPS, Prediction, Segmenter, largest_piece
from dxgraph.tools.registry import tool

MODEL = "disc-cup"
CUP_IN_RIM = Nesting("rim", "cup", whole=("disc", "disk"), prefix="optic")
MOST_ATTEMPTS = 4
COARSE_DISC_PIXELS = 50


@tool("segmentation", takes=[MASK], optional=[FUNDUS, LABELS], gives=DISC_CUP)
def read_disc_and_cup(ctx: ToolContext, mask: Path, fundus: Picture | None, labels: str | None) -> Outcome:
    """Take the disc and cup from the user's own mask."""
    picture = fundus or read_picture(mask)
    ids = {"rim": RIM, "cup": CUP}
    painted = read_mask(mask, picture, ids, parse_labels(labels) if labels else None, nesting=CUP_IN_RIM)
    if not (painted == RIM).any():
        raise InputError(f"{mask}: the mask has no rim (label {RIM}), so it outlines no optic disc.")
    disc = largest_piece(painted > 0)
    cup = disc & (painted == CUP)
    if not (disc & (painted == RIM)).any() or cup.sum() < (1 - checks.MOST_CUP_OUTSIDE) * (painted == CUP).sum():
        raise InputError(f"{mask}: the cup lies outside the disc.")
    if not cup.any():
        raise InputError(f"{mask}: the mask has no cup (label {CUP}). Outline both the disc and the cup.")
    if _encloses(cup, painted == RIM):
        raise InputError(f"{mask}: the cup surrounds the rim. If the labels are swapped, give labels=rim=2,cup=1.")
    outlines = {"Disc": contours(disc)[0], "Cup": contours(cup)[0]}
    return _outcome(ctx, "fundus", picture, painted, outlines)


@tool("segmentation", takes=[FUNDUS], gives=DISC_CUP, models=[MODEL])
def outline_disc_and_cup(ctx: ToolContext, fundus: Picture) -> Outcome:
    """Find the optic disc in a whole photograph or a crop, then outline disc and cup."""
    return _segment(ctx, "fundus", fundus)


@tool("segmentation", takes=[FELLOW_FUNDUS], gives=FELLOW_DISC_CUP, models=[MODEL])
def outline_fellow_disc_and_cup(ctx: ToolContext, fellow_fundus: Picture) -> Outcome:
    """The same for the other eye."""
    return _segment(ctx, "fellow_fundus", fellow_fundus)


def find_disc(segmenter: Segmenter, photograph: Photograph) -> Prediction:
    """The first candidate that passes every check. If none does, why the likeliest one failed."""
    failures: list[Unusable] = []
    for candidate in itertools.islice(segmenter.candidates(photograph.image), MOST_ATTEMPTS):
        if window := segmenter.centre(photograph.image, candidate):
            prediction = segmenter.predict(photograph.image, window, ALL_FLIPS)
            certainty = checks.LEAST_LATER_CERTAINTY if failures else checks.LEAST_CERTAINTY
            certainty = checks.LEAST_SAM_CERTAINTY if segmenter.spec.sam else certainty
            try:
                checks.check(checks.read_signs(photograph.image, prediction), certainty)
            except Unusable as failure:
                failures.append(failure)
                if failure.code != "no_disc" and len(failures) > 1:
                    break  # it is the picture, and searching on could only find something that is no disc
            else:
                return prediction
    raise failures[0] if failures else Unusable("no_disc", "No optic disc was found.")


def _segment(ctx: ToolContext, name: str, picture: Picture) -> Outcome:
    segmenter, photograph = ctx.models.segmenter(MODEL), photograph_of(ctx, picture)
    if list(segmenter.spec.regions.values()) != list(STRUCTURES.values()) or not segmenter.spec.crop_margin:
        raise InputError(f"The {MODEL} model must be trained with --region disc=1,2 --region cup=2 and --crop.")
    try:
        prediction = find_disc(segmenter, photograph)
    except Unusable as failure:
        figures = [figure(ctx, name, picture.name, photograph.image, side=512)] if ctx.draw else []
        raise Unusable(failure.code, f"{picture.name}: {failure.reason}", figures) from None
    maps, window = solid_maps(prediction), photograph.outward(prediction.window)
    outlines = {
        label: found[0] * (window.side / segmenter.spec.size) + (window.left, window.top)
        for label, found in zip(("Disc", "Cup"), map(contours, maps), strict=True)
        if found
    }
    return _outcome(ctx, name, picture, segmenter.labels(maps, window, picture.pixels.shape), outlines)


def solid_maps(prediction: Prediction) -> np.ndarray:
    """Return the maps of the disc and of the cup within it, each in one piece."""
    disc = _one_solid_piece(prediction.maps[0])
    return np.stack([disc, _one_solid_piece(np.minimum(prediction.maps[1], disc))])


def _one_solid_piece(probabilities: np.ndarray) -> np.ndarray:
    """The map with strays removed and holes filled. The soft edge stays, for measuring between pixels."""
    found = probabilities > 0.5
    solid = ndimage.binary_fill_holes(largest_piece(found))
    return np.where(solid == found, probabilities, solid).astype(np.float32)


def _encloses(outer: np.ndarray, inner: np.ndarray) -> bool:
    spans = [np.ptp(np.flatnonzero(mask.any(axis=axis))) for mask in (outer, inner) for axis in (0, 1)]
    return bool(spans[0] > spans[2] and spans[1] > spans[3])


def _outcome(
    ctx: ToolContext, name: str, picture: Picture, labels: np.ndarray, outlines: dict[str, np.ndarray]
) -> Outcome:
    shape = DiscShape.measure(outlines["Disc"], outlines.get("Cup"))
    path = ctx.store.put_mask("disc_cup" if name == "fundus" else "fellow_disc_cup", labels, picture)
    structures = {structure: list(ids) for structure, ids in STRUCTURES.items()}
    outcome = Outcome(
        details=shape.to_details(),
        masks={name: path},
        evidence=[Evidence(kind="mask", path=path, source=name, structures=structures)],
    )
    if shape.height < COARSE_DISC_PIXELS:
        message = f"{picture.name}: the disc is only {shape.height:.0f} pixels high, so its ratios are coarse."
        outcome.warnings.append(Notice(code="low_resolution", message=message))
    if photograph_of(ctx, picture).was_bgr:
        message = f"{picture.name} is blue where a retina is red. It was taken as BGR, and its channels were put right."
        outcome.warnings.append(Notice(code="channels_swapped", message=message))
    if ctx.draw:
        outcome.figures = draw_disc(ctx, name, photograph_of(ctx, picture), shape, outlines)
    return outcome
