"""Segmenting the ventricles in volumes, slice by slice."""

from collections.abc import Iterable, Mapping
from functools import cache
from heapq import nlargest

import numpy as np
from scipy import ndimage

from dxgraph.core.errors import InputError
from dxgraph.inputs.scans import Volume
from dxgraph.inputs.values import parse_labels
from dxgraph.tools.common_inputs import LABELS
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Outcome, Unusable
from dxgraph.tools.heart import declarations as heart
from dxgraph.tools.heart.beats import search_beat, volume_curve
from dxgraph.tools.heart.pairing import check_one_patient
from dxgraph.tools.heart.segmentations import Segmentations
from dxgraph.tools.heart.stack_pairing import check_stacks_belong_together
from dxgraph.tools.networks.segmenter import ALL_FLIPS, Segmenter, largest_piece, paint
from dxgraph.tools.networks.slices import Slices, slice_axis
from dxgraph.tools.networks.window import Window
from dxgraph.tools.registry import tool

MRI_MODEL, ECHO_MODEL = "heart-mri", "heart-echo3d"
FLIPS = ALL_FLIPS
LIKELY_TILES = 3  # after the middle slice, only so many are searched on the other two
# The phases are found on the slices that divide the cavity at these shares of its volume.
SEARCHED_SHARES = (0.25, 0.5, 0.75)
NO_ECHO_MODEL = (
    "This is 3D echo, for which no model ships, and the MRI model must not be run on it. Give mask_ed and mask_es, "
    f"or train one with `dxgraph train segmenter` and pass --weights {ECHO_MODEL}=FOLDER."
)


@tool(
    "segmentation",
    takes=[heart.VOLUME_ED],
    optional=[heart.VOLUME_ES, LABELS],
    gives=heart.SEGMENTATIONS,
    models=[MRI_MODEL, ECHO_MODEL],
)
def outline_volumes(ctx: ToolContext, volume_ed: Volume, volume_es: Volume | None, labels: str | None) -> Outcome:
    """Segment the ventricles in short-axis MRI, or in 3D echo with your model. A 4D file gives both phases."""
    check_one_patient(filter(None, (volume_ed, volume_es)))
    is_echo = volume_ed.modality == "echo"
    if volume_es and volume_es.modality != volume_ed.modality:
        raise Unusable(
            "wrong_modality", f"{volume_ed.name} and {volume_es.name} do not look like the same kind of scan."
        )
    if is_echo and not ctx.models.has(ECHO_MODEL):
        raise Unusable("no_model", NO_ECHO_MODEL)
    segmenter = ctx.models.segmenter(ECHO_MODEL if is_echo else MRI_MODEL)
    if segmenter.spec.modality not in (None, *(("echo", "echo3d") if is_echo else ("mri",))):
        raise Unusable("wrong_modality", f"The model was trained on {segmenter.spec.modality}, which this is not.")
    if segmenter.spec.field_mm and not volume_ed.spacing_known:
        raise Unusable("no_spacing", f"{volume_ed.name} does not say how large its voxels are, which the model needs.")
    if volume_es and max(volume_ed.voxels.ndim, volume_es.voxels.ndim) == 4:
        raise InputError("A 4D file holds both phases: give it alone, as volume_ed.")
    if volume_es and not is_echo:
        check_stacks_belong_together(volume_ed, volume_es)
    ids = parse_labels(labels) if labels else heart.ECHO_LABELS if is_echo else heart.MRI_LABELS
    if not {ids.get("cavity"), ids.get("myocardium")} <= set(segmenter.spec.labels):
        raise InputError("Say which of the model's labels is which, such as labels=cavity=2,myocardium=1.")

    segmentations = Segmentations(ctx, ids, "echo3d" if is_echo else "mri")
    phases = {"volume_ed": (volume_ed, 0)} | ({"volume_es": (volume_es, 0)} if volume_es else {})
    window = _find_heart(segmenter, Slices.of(volume_ed), ids)
    if volume_ed.voxels.ndim == 4:
        diastole, systole = _find_phases(segmenter, volume_ed, window, segmentations)
        phases = {"volume_ed": (volume_ed, diastole), "volume_es": (volume_ed, systole)}
    stacks, found = {name: Slices.of(*phase) for name, phase in phases.items()}, {}
    one_grid = not volume_es or _on_one_grid(volume_ed, volume_es)
    for name, other in zip(stacks, reversed(stacks), strict=True):
        if name == "volume_es" and not one_grid:
            window = _find_heart(segmenter, stacks[name], ids)
        found[name], passes = _segment(segmenter, stacks[name], stacks[other if one_grid else name], window, ids)
        segmentations.add_spreads(name, passes)
    for name, (volume, phase) in phases.items():
        segmentations.add_volume(name, volume, found[name], phase)
    return segmentations.finish()


def _on_one_grid(first: Volume, second: Volume) -> bool:
    return first.voxels.shape == second.voxels.shape and np.allclose(first.affine, second.affine, atol=0.1)


def _find_phases(segmenter: Segmenter, volume: Volume, window: Window, segmentations: Segmentations) -> tuple[int, int]:
    """Find end-diastole and end-systole in a 4D scan as a reader does, from the cavity in a few middle slices."""

    def areas(phase: int, indices: Iterable[int]) -> np.ndarray:
        slices = Slices.of(volume, phase)
        maps = (segmenter.predict(slices.input_for(segmenter.spec, index), window).maps for index in indices)
        cavities = (paint(regions, segmenter.spec) == segmentations.labels["cavity"] for regions in maps)
        return np.array([largest_piece(cavity).sum() for cavity in cavities])

    filled = np.cumsum(areas(0, range(volume.voxels.shape[slice_axis(volume.spacing_mm)])))
    middle = np.searchsorted(filled, filled[-1] * np.array(SEARCHED_SHARES))
    if volume.voxels.shape[3] == 2:
        larger = int(areas(1, middle).sum() > areas(0, middle).sum())
        return larger, 1 - larger
    beat, sizes = search_beat(lambda phase: areas(phase, middle).sum(), volume.voxels.shape[3], volume.name)
    if segmentations.ctx.draw:
        segmentations.outcome.figures.append(volume_curve("Volume curve", sizes, beat))
    return beat.diastole, beat.systole


def _find_heart(segmenter: Segmenter, slices: Slices, ids: Mapping[str, int]) -> Window:
    """Centre the network's field on the heart. A wide scan is searched tile by tile, on three middle slices."""
    width, height = slices.size
    if not segmenter.spec.field_mm:
        return Window.whole((height, width))
    side = segmenter.spec.field_mm / slices.spacing_mm
    pictures = [slices.input_for(segmenter.spec, round(share * (len(slices) - 1))) for share in (0.5, 0.35, 0.65)]

    def centres(length: int) -> np.ndarray:
        count = 1 if length < 1.3 * side else int(np.ceil(2 * length / side)) - 1
        return np.linspace(0, length, count + 2)[1:-1]

    @cache
    def labels(window: Window, picture: int) -> np.ndarray:
        return paint(segmenter.predict(pictures[picture], window).maps, segmenter.spec)

    def agreement(window: Window, count: int) -> float:
        """Only the ventricle shows as a cavity with a wall in the same place on most slices."""
        masks = np.array([labels(window, picture) for picture in range(count)])
        votes = (masks == ids["cavity"]).sum(axis=0)
        return float((votes[votes > count / 2].sum() + 1) * (masks == ids["myocardium"]).sum())

    tiles = [Window(row, column, side) for row in centres(height) for column in centres(width)]
    likely = nlargest(LIKELY_TILES, tiles, key=lambda tile: agreement(tile, 1))
    best = max(likely, key=lambda tile: agreement(tile, len(pictures)))
    found = largest_piece(np.sum([labels(best, picture) > 0 for picture in range(len(pictures))], axis=0) >= 2)
    centre = best.to_image(Window.around(found, 1.0), len(found)) if found.any() else best
    return Window(centre.row, centre.column, side)


def _segment(
    segmenter: Segmenter, slices: Slices, other_phase: Slices, window: Window, ids: Mapping[str, int]
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the volume's mask, and the labels that each flip gives alone, in the network's window."""
    pictures = (slices.input_for(segmenter.spec, index, other_phase) for index in range(len(slices)))
    predictions = [segmenter.predict(picture, window, FLIPS) for picture in pictures]
    stack = np.stack([segmenter.labels(prediction.maps, window, slices.size[::-1]) for prediction in predictions])
    mask = slices.join(list(without_strays(stack, ids)))
    views = np.stack([prediction.views for prediction in predictions], axis=2)
    return mask, [paint(maps, segmenter.spec) for maps in views]


def without_strays(stack: np.ndarray, ids: Mapping[str, int]) -> np.ndarray:
    """Keep one of each ventricle in labels (slices, rows, columns).

    The apex of a large right ventricle can pass for a second cavity, so every piece must be in line with the largest.
    """
    stack, cavity = stack.copy(), stack == ids["cavity"]
    pieces, _ = ndimage.label(cavity)
    stack[cavity & ~np.isin(pieces, pieces[:, largest_piece(cavity).any(axis=0)])] = 0
    for region in (np.isin(stack, (ids["cavity"], ids["myocardium"])), stack == ids.get("right_ventricle", -1)):
        stack[region & ~largest_piece(region)] = 0
    return stack
