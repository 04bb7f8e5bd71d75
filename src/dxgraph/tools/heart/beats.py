"""Finding end-diastole and end-systole on a curve of the cavity's size."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dxgraph.core.evidence import Figure, Line
from dxgraph.tools.declarations import Unusable

FEWEST_FRAMES = 6
MOST_FRAMES_LOST = 0.25
# Scatter about the smoothed curve, as a share of the largest size. A heart does not change that much between frames.
MOST_SCATTER = 0.08
# Frames are skipped only if this many remain, and if ejection then still spans this many steps.
FEWEST_SAMPLES, FEWEST_EJECTION_STEPS = 12, 3


@dataclass(frozen=True)
class Beat:
    diastole: int
    systole: int
    whole: bool  # False when the cine may have ended before the cavity was smallest


def search_beat(size_at: Callable[[int], float], count: int, name: str, step: int = 2) -> tuple[Beat, np.ndarray]:
    """Find the two phases from every `step`-th frame, and then to the frame. If that fails, all frames are measured.

    Also returns the sizes, with 0 for the frames that were skipped.
    """
    sizes = np.full(count, np.nan)

    def size(frame: int) -> float:
        if np.isnan(sizes[frame]):
            sizes[frame] = size_at(frame)
        return float(sizes[frame])

    def climb(frame: int, sign: int) -> int:
        near = [other for other in (frame, frame - 1, frame + 1) if 0 <= other < count and size(other)]
        best = max(near, key=lambda other: sign * size(other))
        return frame if best == frame else climb(best, sign)

    if count >= FEWEST_SAMPLES * step:
        with suppress(Unusable):
            rough = find_beat(np.array([size(frame) for frame in range(0, count, step)]), name)
            if rough.whole and abs(rough.systole - rough.diastole) >= FEWEST_EJECTION_STEPS:
                beat = Beat(climb(step * rough.diastole, 1), climb(step * rough.systole, -1), whole=True)
                return beat, np.nan_to_num(sizes)
    return find_beat(np.array([size(frame) for frame in range(count)]), name), sizes


def find_beat(sizes: np.ndarray, name: str) -> Beat:
    """Find the two phases; of several beats, those of the median stroke. `sizes` is 0 where no cavity was found."""
    found = sizes > 0
    if len(sizes) < FEWEST_FRAMES:
        raise Unusable("short_cine", f"{name} has {len(sizes)} frames, too few to hold a heartbeat.")
    if (~found).mean() > MOST_FRAMES_LOST:
        raise Unusable(
            "no_ventricle", f"{name}: the left ventricle was found in only {found.sum()} of {len(sizes)} frames."
        )
    frames = np.arange(len(sizes))
    curve = np.interp(frames, frames[found], sizes[found])
    curve = ndimage.median_filter(curve, 3, mode="nearest") if len(sizes) >= 15 else curve
    if np.sqrt(np.mean((sizes - curve)[found] ** 2)) > MOST_SCATTER * curve.max():
        raise Unusable("unsteady_outline", f"{name}: the segmentation jumps between frames, so no beat is measured.")

    def nearest_true(index: int, sign: int) -> int:
        """Return the real frame at the top of a peak, which the median filter flattened."""
        around = [at for at in frames[max(0, index - 1) : index + 2] if found[at] and curve[at] == curve[index]]
        return int(max(around or [frames[found][abs(frames[found] - index).argmin()]], key=lambda at: sign * sizes[at]))

    troughs = _troughs(curve, depth=0.35 * np.ptp(curve))
    starts = [0, *troughs[:-1]]
    pairs = [(start + int(curve[start:end].argmax()), int(end)) for start, end in zip(starts, troughs, strict=False)]
    # A cine that starts in mid-contraction has not shown that beat's end-diastole.
    pairs = [pair for pair in pairs if pair[0] > 0 or curve[0] >= curve.max() - 0.15 * np.ptp(curve)]
    if pairs:
        diastole, systole = sorted(pairs, key=lambda pair: curve[pair[1]] / curve[pair[0]])[len(pairs) // 2]
    else:
        diastole, systole = int(curve.argmax()), int(curve.argmin())
    turned = min(curve[0], curve[-1]) - curve.min() > 0.1 * np.ptp(curve)
    return Beat(nearest_true(diastole, 1), nearest_true(systole, -1), whole=bool(len(troughs) or turned))


def _troughs(curve: np.ndarray, depth: float) -> list[int]:
    """Find the lowest point of each dip of this depth. SciPy's find_peaks takes a second to import."""
    troughs, top, lowest = [], curve[0], None
    for index, value in enumerate(curve):
        if lowest is None:
            top = max(top, value)
            lowest = index if top - value > depth else None
        elif value < curve[lowest]:
            lowest = index
        elif value - curve[lowest] > depth:
            troughs.append(lowest)
            top, lowest = value, None
    return troughs


def volume_curve(title: str, sizes: np.ndarray, beat: Beat) -> Figure:
    """Plot the cavity's size over the frames, with the two phases marked."""
    shares = 100 * sizes / sizes[beat.diastole]
    points = [(float(frame + 1), round(float(share), 1)) for frame, share in enumerate(shares) if share > 0]
    marks = [
        Line(label=f"{phase}, frame {frame + 1}", points=[(frame + 1, 0), (frame + 1, round(float(shares[frame]), 1))])
        for phase, frame in (("End-diastole", beat.diastole), ("End-systole", beat.systole))
    ]
    return Figure(
        title=title, axes=("Frame", "% of end-diastolic size"), lines=[Line(label="LV cavity", points=points), *marks]
    )
