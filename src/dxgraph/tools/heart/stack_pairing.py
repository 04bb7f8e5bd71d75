"""Checking that two MRI stacks are phases of one cine. Stacks that are not give a plausible ejection fraction."""

import numpy as np
from scipy import ndimage

from dxgraph.inputs.scans import Volume
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.networks.slices import slice_axis

# Stacks are compared at this pixel size, on the detail that a blur of this many pixels takes away.
PIXEL_MM, BLUR = 4.0, 2.5
# On ACDC's training patients, true pairs give 0.63 or more (0.43 when cropped to the heart), and others 0.18 at most.
LEAST_LIKENESS = 0.4
COPY_LIKENESS = 0.999
ADVICE = "Export both phases from one cine, in the same way, or give the 4D file."


def check_stacks_belong_together(first: Volume, second: Volume) -> None:
    """Raise Unusable unless two stacks cover the same slices of the same chest, at two moments."""
    names, axis = f"{first.name} and {second.name}", slice_axis(first.spacing_mm)
    steps = np.linalg.solve(first.affine[:3, :3], second.affine[:3, :3])
    if abs(abs(steps[axis]) @ second.voxels.shape - first.voxels.shape[axis]) > 0.5:
        raise Unusable("frames_mismatch", f"{names} do not cover the same slices. {ADVICE}")
    found = likeness(first, second)
    if found > COPY_LIKENESS:
        raise Unusable("same_frame", f"{names} are the same scan. Each phase needs its own.")
    if found < LEAST_LIKENESS:
        raise Unusable("frames_mismatch", f"{names} do not look like phases of one cine. {ADVICE}")


def likeness(first: Volume, second: Volume) -> float:
    """Correlate two stacks where they fit best. The chest stands still as the heart beats, but crops may differ."""
    axis = slice_axis(first.spacing_mm)
    order = [axis, *np.delete(range(3), axis)]
    strides = np.array([1, *(PIXEL_MM / first.spacing_mm[order[1:]])])
    grid, shape = first.affine[:3, order] * strides, np.ceil(np.take(first.voxels.shape, order) / strides).astype(int)
    details = [_detail(volume, grid, shape) for volume in (first, second)]
    spectra = np.fft.rfft2(details)
    best = np.fft.irfft2((spectra[0] * spectra[1].conj()).sum(axis=0), tuple(shape[1:])).max()
    return float(best / (np.linalg.norm(details[0]) * np.linalg.norm(details[1]) + 1e-9))


def _detail(volume: Volume, grid: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """Resample a volume about its centre on a grid of (slice, rows, columns), and keep each slice's fine detail."""
    matrix = np.linalg.solve(volume.affine[:3, :3], grid)
    offset = (np.array(volume.voxels.shape) - 1 - matrix @ (shape - 1)) / 2
    values = np.nan_to_num(volume.voxels.astype(np.float32), posinf=0, neginf=0)
    coarse = ndimage.affine_transform(values, matrix, offset, tuple(shape), order=1, mode="nearest")
    return coarse - ndimage.gaussian_filter(coarse, (0, BLUR, BLUR))
