"""A DICOM file, folder or zip as a picture, a cine, or a volume with its slices in order on a regular grid."""

from pathlib import Path

import numpy as np

from dxgraph.core.evidence import Notice
from dxgraph.inputs.dicom.files import PATIENT_KEYWORDS, open_images
from dxgraph.inputs.dicom.frames import (
    Frame,
    frame_interval_ms,
    has_burned_in_text,
    modality_of,
    plane_spacing,
    projection_of,
)
from dxgraph.inputs.dicom.series import by_place, choose_series
from dxgraph.inputs.dicom.values import decode_in_order, is_inverted, rescaled, shown_cine, shown_picture
from dxgraph.inputs.faults import Unreadable
from dxgraph.inputs.limits import check_voxels
from dxgraph.inputs.scans import Cine, Picture, Scan, Volume

# In usual steps: up to two slices in a row may be missing.
WIDEST_GAP = 3.3


def read_dicom(path: Path, *, series: bool, as_volume: bool = False) -> Scan:
    """Read DICOM. A single slice is a picture, and one slice over time a cine, unless `as_volume` is set."""
    if path.name.upper() == "DICOMDIR" and not series:
        path, series = path.parent, True
    name = path.name or path.resolve().name
    with open_images(path, series=series) as images:
        frames, notices = choose_series(images, name)
        places = by_place(frames)
        if as_volume or len(places) > 1:
            return _build_volume(places, name, notices)

        frames = places[0]
        first = frames[0]
        spacing, doubts = plane_spacing(first, name)
        modality = modality_of(first.image.header)
        if len(frames) == 1:
            pixels, values = shown_picture(first)
            return Picture(
                name=name,
                pixels=pixels,
                values=values,
                spacing_mm=spacing,
                affine=first.affine() if first.is_placed else None,
                modality=modality,
                projection=projection_of(first.image.header),
                burned_in_text=has_burned_in_text(frames),
                patient=_patient(first),
                warnings=notices + doubts,
            )
        return Cine(
            name=name,
            frames=shown_cine(frames),
            spacing_mm=spacing,
            frame_ms=frame_interval_ms(frames),
            modality=modality,
            burned_in_text=has_burned_in_text(frames),
            patient=_patient(first),
            warnings=notices + doubts,
        )


def _patient(frame: Frame) -> tuple[bytes, ...]:
    return tuple(map(frame.image.token, PATIENT_KEYWORDS))


def _build_volume(places: list[list[Frame]], name: str, notices: tuple[Notice, ...]) -> Volume:
    first = places[0][0]
    if not first.is_placed:
        raise Unreadable("its DICOM images have no position or orientation, so they do not form a volume")
    if first.image.is_colour:
        raise Unreadable("its slices are in colour; a volume needs the original grey series")
    counts = sorted({len(place) for place in places})
    if len(counts) > 1:
        raise Unreadable(
            f"its slices have from {counts[0]} to {counts[-1]} images each, so some are missing or repeated"
        )

    positions = np.array([place[0].position for place in places])
    slots, step = _regular_slots(positions, first)
    count = len(places) if slots is None else len(slots)
    frames = [frame for place in places for frame in place]
    dtype = np.dtype(np.int16 if slots is None and all(map(_fits_int16, frames)) else np.float32)
    check_voxels((*first.image.shape, count + (0 if slots is None else len(places)), counts[0]), dtype.itemsize)
    stack = np.empty((len(frames), *first.image.shape), dtype)
    for index, stored in decode_in_order(frames):
        stack[index] = rescaled(stored, frames[index])
    if is_inverted(first):
        np.subtract(stack.max(), stack, out=stack)
    stack = stack.reshape(len(places), counts[0], *first.image.shape)
    if slots is not None:
        stack = _interpolate(stack, slots)
        message = f"{name} has missing or unevenly spaced slices: its {len(places)} were interpolated to {count}."
        notices += (Notice(code="uneven_slices", message=message),)

    voxels = stack.transpose(3, 2, 0, 1)
    return Volume(
        name=name,
        voxels=voxels if counts[0] > 1 else voxels[..., 0],
        affine=first.affine(step),
        spacing_known=first.spacing_mm is not None and (step is not None or first.thickness_mm is not None),
        modality=modality_of(first.image.header),
        burned_in_text=has_burned_in_text(frames),
        patient=_patient(first),
        warnings=notices,
    )


def _regular_slots(positions: np.ndarray, first: Frame) -> tuple[np.ndarray | None, np.ndarray | None]:
    """Where evenly spaced slices fall among the stored ones (None if these are even), and the step between them."""
    if len(positions) == 1:
        return None, None
    depths = (positions - positions[0]) @ first.normal
    span = positions[-1] - positions[0]
    drift = positions - positions[0] - np.outer(depths / depths[-1], span)
    if np.linalg.norm(drift, axis=1).max() > max(first.spacing_mm or (1,)):
        raise Unreadable("its slices are shifted sideways against each other, so they do not form one volume")
    gaps = np.diff(depths)
    usual = float(np.sort(gaps)[(len(gaps) - 1) // 2])
    if np.abs(depths - np.linspace(0, depths[-1], len(depths))).max() < 0.1 * usual:
        return None, span / len(gaps)
    if gaps.max() > WIDEST_GAP * usual:
        raise Unreadable(f"slices are missing: there is a gap of {gaps.max():.3g} mm where {usual:.3g} mm is usual")
    steps = round(depths[-1] / usual)
    return np.interp(np.linspace(0, depths[-1], steps + 1), depths, np.arange(len(depths))), span / steps


def _interpolate(stack: np.ndarray, slots: np.ndarray) -> np.ndarray:
    even = np.empty((len(slots), *stack.shape[1:]), np.float32)
    for index, slot in enumerate(slots):
        below = min(int(slot), len(stack) - 2)
        share = round(float(slot - below), 6)
        even[index] = stack[below] * (1 - share) + stack[below + 1] * share
    return even


def _fits_int16(frame: Frame) -> bool:
    header = frame.image.header
    if "BitsStored" not in header or "ModalityLUTSequence" in header or is_inverted(frame):
        return False
    levels = 2 ** int(header.BitsStored)
    ends = np.array((-levels // 2, levels // 2 - 1) if header.get("PixelRepresentation") else (0, levels - 1))
    ends = ends * frame.slope + frame.intercept
    return frame.slope.is_integer() and frame.intercept.is_integer() and -(2**15) <= ends.min() <= ends.max() < 2**15
