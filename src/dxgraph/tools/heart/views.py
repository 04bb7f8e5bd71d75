"""Telling the apical two- and four-chamber views, which Simpson's method needs, from other views, by their anatomy."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from dxgraph.tools.declarations import Unusable
from dxgraph.tools.heart.simpson import ApicalView

# Of the long axis from the vertical. On CAMUS's training patients it reaches 42°. A parasternal view lies across.
MOST_TILT_DEGREES = 55
# A barrier is the brightest point on the darkest way out of the cavity's base: 0 is like blood, 1 like the wall.
OPEN_BARRIER, LEAST_CLOSING = 0.25, 0.12
# In grey levels above blood. A wall that is fainter has dropped out, and a gap in it says nothing.
LEAST_WALL_CONTRAST = 40
BRISK = 0.4  # a frame is in ejection if the cavity shrinks by this share of its fastest rate
BASAL_DISCS, MIDDLE_DISCS = slice(0, 4), slice(6, 13)
WAYS_OUT_DEGREES = (10, 20, 30, 40, 50)


def check_apex_is_up(view: ApicalView, name: str) -> None:
    """Raise Unusable unless the ventricle points at the probe."""
    across, down = view.base - view.apex
    if abs(math.degrees(math.atan2(across, down))) > MOST_TILT_DEGREES:
        raise Unusable("wrong_view", f"{name}: the ventricle does not point to the top. Is it an apical view?")


def basal_barriers(grey: np.ndarray, cavity: np.ndarray, view: ApicalView) -> np.ndarray:
    """Measure, on each side of the mitral valve, how firmly the cavity is closed. `view` is in pixels."""
    length = view.length
    smooth = ndimage.gaussian_filter(grey.astype(np.float32), 0.02 * length)
    blood, up = np.percentile(smooth[cavity], 25), (view.apex - view.base) / length
    edges, outward = view.disc_ends().swapaxes(0, 1), np.outer((-1, 1), (-up[1], up[0]))[:, None]

    def brightest(discs: slice, degrees: Sequence[float], near: float, far: float) -> np.ndarray:
        """Follow rays from the discs' ends, at these angles towards the base. Returns (side, disc, angle)."""
        angles = np.radians(degrees)[:, None]
        rays = (np.cos(angles) * outward - np.sin(angles) * up)[:, None, :, None] * np.linspace(near, far, 20)[:, None]
        points = np.moveaxis((edges[:, discs, None, None] + length * rays)[..., ::-1] - 0.5, -1, 0)
        return ndimage.map_coordinates(smooth, points, order=1).max(axis=-1) - blood

    walls = np.median(brightest(MIDDLE_DISCS, [0], 0, 0.15), axis=(1, 2))
    barriers = brightest(BASAL_DISCS, WAYS_OUT_DEGREES, -0.05, 0.22).min(axis=(1, 2))
    return np.divide(barriers, walls, out=np.ones(2), where=walls >= LEAST_WALL_CONTRAST)


def check_no_aortic_valve(barriers: Sequence[np.ndarray], sizes: np.ndarray, name: str) -> None:
    """Raise Unusable if a way out of the ventricle opens as it empties and closes as it fills.

    That is the aortic valve, which only the three- and five-chamber views show. A wall that drops out stays dark.
    `sizes` is the cavity's in each frame, and 0 where it was not measured.
    """
    found = sizes > 0
    curve = np.interp(np.arange(len(sizes)), np.flatnonzero(found), sizes[found])
    change = np.gradient(ndimage.uniform_filter1d(curve, 3, mode="nearest"))[found]
    emptying, filling = change < BRISK * change.min(), change > 0
    if not (emptying.any() and filling.any()):
        return  # less than a beat cannot show a valve both open and closed
    levels = np.array(barriers)[found]
    # A valve is shut for most of the filling, whereas a faint wall flickers.
    open_level, closed_level = np.median(levels[emptying], axis=0), np.quantile(levels[filling], 1 / 3, axis=0)
    if ((open_level < OPEN_BARRIER) & (closed_level > open_level + LEAST_CLOSING)).any():
        raise Unusable(
            "wrong_view",
            f"{name} seems to show the aortic valve, as a three- or five-chamber view does. "
            "Volumes need a two- or four-chamber view.",
        )
