"""Segmenting the left ventricle in apical echo frames and cines."""

import numpy as np
from scipy import ndimage

from dxgraph.core.errors import InputError
from dxgraph.core.evidence import Notice
from dxgraph.inputs.scans import Cine, Picture
from dxgraph.tools.common_inputs import SPACING
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Outcome, Unusable
from dxgraph.tools.heart import declarations as heart
from dxgraph.tools.heart.beats import search_beat, volume_curve
from dxgraph.tools.heart.frames import Frame, Framing, brightest, find_sector
from dxgraph.tools.heart.pairing import check_frames_belong_together, check_one_patient
from dxgraph.tools.heart.segmentations import TITLES, Segmentations
from dxgraph.tools.heart.simpson import ApicalView
from dxgraph.tools.heart.views import basal_barriers, check_apex_is_up, check_no_aortic_valve
from dxgraph.tools.networks.channels import as_input
from dxgraph.tools.networks.segmenter import Segmenter, largest_piece, paint
from dxgraph.tools.networks.window import cut, resample_to_image
from dxgraph.tools.registry import tool

MODEL = "heart-echo"
VIEWS = ("a4c", "a2c")
# Each frame is seen at these zooms, and the probabilities are averaged.
ZOOMS = (1.0, 0.9, 1.1)
MOST_FRAMES = 200
SEARCH_STEP_MS = 70  # a cine is first searched at about this interval, or at every other frame
# The share of the possible cavity that is a sure one. Real apical views lie well above; other views below.
LEAST_CERTAINTY = 0.6
SMALLEST_CAVITY = 0.004  # of the window
CAVITY, MYOCARDIUM = heart.ECHO_LABELS["cavity"], heart.ECHO_LABELS["myocardium"]


@tool(
    "segmentation",
    takes_any=[heart.A4C_ED, heart.A4C_ES, heart.A2C_ED, heart.A2C_ES, heart.A4C, heart.A2C],
    optional=[SPACING],
    gives=heart.SEGMENTATIONS,
    models=[MODEL],
)
def outline_apical_views(ctx: ToolContext, spacing_mm: float | None, **scans: Picture | Cine | None) -> Outcome:
    """Segment cavity, myocardium and atrium. In a cine, find end-diastole and end-systole first."""
    check_one_patient(filter(None, scans.values()))
    segmenter, segmentations = ctx.models.segmenter(MODEL), Segmentations(ctx, heart.ECHO_LABELS, "echo")
    frames: dict[str, Frame] = {}
    failures = []
    for view in VIEWS:
        stills = {name: scan for name, scan in scans.items() if name.startswith(view) and isinstance(scan, Picture)}
        try:
            if not isinstance(cine := scans[view], Cine):
                frames |= {name: Frame.of(segmenter, picture) for name, picture in stills.items()}
            elif stills:
                raise InputError(f"Give the {view} view as a cine or as frames, not both.")
            else:
                frames |= _pick_frames(segmenter, view, cine, segmentations)
        except Unusable as failure:
            failures.append(failure)
    if failures and any(frame.framing.turns for frame in frames.values()):
        raise failures[0]  # the study was exported turned, and giving it upright may save both views
    check_frames_belong_together(frames, spacing_mm)
    for view in VIEWS:
        try:
            names = [name for name in (f"{view}_ed", f"{view}_es") if name in frames]
            for name, other in zip(names, reversed(names), strict=True):
                mask, passes = _segment(segmenter, frames[name], frames[other])
                segmentations.add_frame(name, frames[name].picture, mask, spacing_mm, frames[name].index)
                segmentations.add_spreads(name, passes, power=1.5)
        except Unusable as failure:
            failures.append(failure)
    if not segmentations.outcome.masks:
        raise failures[0]
    segmentations.outcome.warnings += [Notice(code=failure.code, message=failure.reason) for failure in failures]
    return segmentations.finish()


def _pick_frames(segmenter: Segmenter, view: str, cine: Cine, segmentations: Segmentations) -> dict[str, Frame]:
    """Find a cine's end-diastole and end-systole, and check on the way that it shows the right view."""
    framing = Framing.of(segmenter, cine)
    window = find_sector(framing.image(brightest(cine)))
    barriers = [np.ones(2)] * min(len(cine.frames), MOST_FRAMES)

    stride = max(1, min(cine.frames.shape[1:3]) // 48)
    coarse = ndimage.uniform_filter(cine.frames[: len(barriers), ::stride, ::stride].astype(np.float32), (0, 3, 3))

    def size_at(index: int) -> float:
        image = framing.image(cine.frames[index])
        # The frame that looks least like this one stands for the other phase.
        other = framing.image(cine.frames[int(np.abs(coarse - coarse[index]).sum(axis=(1, 2)).argmax())])
        maps = segmenter.predict(as_input(segmenter.spec, image, partner=other), window).maps
        labels = paint(maps, segmenter.spec)
        cavity = largest_piece(labels == CAVITY)
        if cavity.mean() >= SMALLEST_CAVITY:
            half, wall = cavity[::2, ::2], labels[::2, ::2] == MYOCARDIUM  # fine enough to see a valve
            grey = cut(image, window, len(half))[0][..., 0]
            barriers[index] = basal_barriers(grey, half, ApicalView.measure(half, wall, (1, 1)))
        # Area squared over length goes with volume, which is enough to find the phases.
        return cavity.sum() ** 2 / max(1, cavity.any(axis=1).sum())

    step = max(2, int(SEARCH_STEP_MS / (cine.frame_ms or SEARCH_STEP_MS)))
    beat, sizes = search_beat(size_at, len(barriers), cine.name, step)
    check_no_aortic_valve(barriers, sizes, cine.name)
    if not beat.whole:
        message = f"{cine.name} may not hold a whole beat, so the ejection fraction may be too low."
        segmentations.outcome.warnings.append(Notice(code="partial_beat", message=message))
    if segmentations.ctx.draw:
        segmentations.outcome.figures.append(volume_curve(f"{TITLES[view]} volume curve", sizes, beat))

    def still(index: int) -> Frame:
        pixels = np.dstack([cine.frames[index]] * 3)
        picture = Picture(name=f"{cine.name}, frame {index + 1}", pixels=pixels, spacing_mm=cine.spacing_mm)
        return Frame(picture, framing, framing.image(pixels), window, index)

    return {f"{view}_ed": still(beat.diastole), f"{view}_es": still(beat.systole)}


def _segment(segmenter: Segmenter, frame: Frame, other_phase: Frame) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the frame's mask, and the labels that each zoom gives alone."""
    image = as_input(segmenter.spec, frame.image, partner=frame.aligned(other_phase))
    shape, passes = (frame.image.height, frame.image.width), []
    total, seen = np.zeros((len(segmenter.spec.regions), *shape), np.float32), np.full(shape, 1e-6, np.float32)
    for zoomed in map(frame.window.scaled, ZOOMS):
        maps = resample_to_image(segmenter.predict(image, zoomed).maps, zoomed, shape)
        total[:, *zoomed.overlap(shape)] += maps
        seen[zoomed.overlap(shape)] += 1
        passes.append(paint(maps, segmenter.spec))
    maps = total / seen
    labels = paint(maps, segmenter.spec)
    cavity = ndimage.binary_fill_holes(largest_piece(labels == CAVITY))
    probabilities = maps[list(segmenter.spec.regions.values()).index((CAVITY,))]
    if (
        cavity.sum() < SMALLEST_CAVITY * frame.window.side**2
        or (cavity & (probabilities > 0.8)).sum() < LEAST_CERTAINTY * (probabilities > 0.2).sum()
    ):
        raise Unusable("no_ventricle", f"{frame.picture.name}: no left ventricle was found. Is it an apical view?")
    labels[(labels == CAVITY) | (~largest_piece(cavity | (labels == MYOCARDIUM)) & (labels == MYOCARDIUM))] = 0
    labels[cavity] = CAVITY
    check_apex_is_up(ApicalView.measure(cavity, labels == MYOCARDIUM, (1, 1)), frame.picture.name)
    return frame.framing.restore(labels, frame.picture.pixels.shape), passes
