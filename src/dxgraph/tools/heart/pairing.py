"""Checking that a study's scans belong together. Scans that do not give a wrong but plausible ejection fraction."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from PIL import Image
from scipy import ndimage

from dxgraph.inputs.scans import Scan
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.heart.frames import Frame
from dxgraph.tools.networks.window import Window

# Fans are compared at this many pixels a side. The top rows show the chest wall, which does not move with the heart.
SIDE, CHEST_WALL_ROWS = 160, 20
# Speckle changes as the heart moves, so only a copy correlates this well.
COPY_CORRELATION = 0.85
# Set on CAMUS's training patients, to refuse about one true pair in 130.
LEAST_LIKENESS = 0.28
# A frame that is 3% too small already raises an ejection fraction of 50% by 4 points.
SCALE_TOLERANCE = 0.025
# Frames on one grid were exported alike, so a small difference only shows that the fan's edge is faint.
SCALE_TOLERANCE_ON_ONE_GRID = 0.08
ADVICE = "Export both frames from one cine, in the same way, or give the cine itself."


@dataclass(frozen=True)
class Fan:
    """What is compared of a frame. The textures are (SIDE, SIDE), and zero outside the fan."""

    speckle: np.ndarray
    shapes: np.ndarray

    @classmethod
    def of(cls, image: Image.Image, window: Window) -> "Fan":
        sector = Image.fromarray(np.asarray(image)[window.overlap((image.height, image.width))])
        grey = np.asarray(sector.resize((SIDE, SIDE), Image.Resampling.BOX), np.float32)
        inside = ndimage.binary_erosion(grey > np.percentile(grey, 5) + 3, iterations=2).astype(np.float32)

        def blurred(sigma: float) -> np.ndarray:
            blur = _gaussian(sigma)
            return (blur @ (grey * inside) @ blur.T) / (blur @ inside @ blur.T + 1e-6)

        return cls((grey - blurred(2)) * inside, (blurred(5) - blurred(30)) * inside)

    def likeness(self, other: "Fan") -> float:
        """Average how well the chest wall's speckle and the large shapes correlate."""
        top = int(np.argmax(np.count_nonzero(self.speckle, axis=1) > 8))
        chest_wall = _correlation(*(fan.speckle[top : top + CHEST_WALL_ROWS] for fan in (self, other)))
        return (chest_wall + _correlation(self.shapes, other.shapes)) / 2


def check_one_patient(scans: Iterable[Scan]) -> None:
    """Raise Unusable if the headers of two scans name different patients."""
    for first, second in combinations(scans, 2):
        if any(mine and theirs and mine != theirs for mine, theirs in zip(first.patient, second.patient, strict=True)):
            raise Unusable("different_patients", f"{first.name} and {second.name} are of different patients.")


def check_frames_belong_together(frames: Mapping[str, Frame], given_mm: float | None) -> None:
    """Raise Unusable if one picture stands for two frames, or if a view's frames are not one cine's, at one size."""
    fans = {name: Fan.of(frame.image, frame.window) for name, frame in frames.items()}
    # Sizes are compared as they will be measured: in pixels, unless every header gives its own spacing.
    by_header = not given_mm and all(frame.picture.spacing_mm for frame in frames.values())
    units = {name: ((by_header and frame.picture.spacing_mm) or (1.0, 1.0))[0] for name, frame in frames.items()}
    for first, second in combinations(sorted(frames), 2):
        frame, other = frames[first], frames[second]
        same_grid = frame.picture.pixels.shape == other.picture.pixels.shape and units[first] == units[second]
        alignments = [fans[second]]
        if same_grid and (frame.framing, frame.window) != (other.framing, other.window):
            # The edge of a dark fan is found in another place in each frame.
            alignments.append(Fan.of(frame.framing.image(other.picture.pixels), frame.window))
        if max(_correlation(fans[first].speckle, fan.speckle) for fan in alignments) > COPY_CORRELATION:
            raise Unusable("same_frame", f"{first} and {second} are the same picture. Each needs its own.")
        if first.partition("_")[0] != second.partition("_")[0] or frame.index is not None:
            continue
        scales = other.extent * units[second] / (frame.extent * units[first])
        scale = scales[abs(scales - 1).argmax()]
        if abs(scale - 1) > (SCALE_TOLERANCE_ON_ONE_GRID if same_grid else SCALE_TOLERANCE):
            raise Unusable("frames_mismatch", f"The fan in {second} is {scale:.0%} the size of {first}'s. {ADVICE}")
        if max(map(fans[first].likeness, alignments)) < LEAST_LIKENESS:
            raise Unusable("frames_mismatch", f"{first} and {second} do not look like frames of one cine. {ADVICE}")
    if len(fans) == 4 and all(frame.index is None for frame in frames.values()):
        _check_views_are_not_crossed(fans)


def _check_views_are_not_crossed(fans: Mapping[str, Fan]) -> None:
    """Both views pass through one chest wall, so frames exchanged between them can still look like one cine's."""
    own, crossed = (
        fans["a4c_ed"].likeness(fans[f"{first}_es"]) + fans["a2c_ed"].likeness(fans[f"{second}_es"])
        for first, second in (("a4c", "a2c"), ("a2c", "a4c"))
    )
    if crossed > own:
        raise Unusable("frames_mismatch", "Each view's frame looks more like the other view's. Were they exchanged?")


@cache
def _gaussian(sigma: float) -> np.ndarray:
    """Return a Gaussian filter as a matrix, which is much faster to apply when it is wide."""
    return ndimage.gaussian_filter1d(np.eye(SIDE, dtype=np.float32), sigma, axis=0)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float((first * second).sum() / (np.linalg.norm(first) * np.linalg.norm(second) + 1e-6))
