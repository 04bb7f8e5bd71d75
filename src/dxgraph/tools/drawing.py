"""Figures for the report: a picture, with contours and measuring lines kept as lines."""

from collections.abc import Iterable

import numpy as np
from PIL import Image
from skimage.measure import find_contours

from dxgraph.core.evidence import Figure, Line
from dxgraph.inputs.view import without_burned_in_text
from dxgraph.tools.context import ToolContext

LONGEST_SIDE = 768
Box = tuple[float, float, float, float]  # left, top, right, bottom


def contours(probabilities: np.ndarray) -> list[np.ndarray]:
    """Find a mask's or probability map's closed (x, y) contours, longest first. Pixel (0, 0) covers [0, 1) x [0, 1)."""
    rows, columns = (np.flatnonzero((probabilities > 0.5).any(axis=axis)) for axis in (1, 0))
    if not len(rows):
        return []
    top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    part = np.pad(probabilities[top : rows[-1] + 2, left : columns[-1] + 2].astype(np.float32), 1)
    found = [points[:, ::-1] + (left - 0.5, top - 0.5) for points in find_contours(part, 0.5)]
    return sorted(found, key=len, reverse=True)


def outline(label: str, points: np.ndarray, tolerance: float = 0.25) -> Line:
    """Return a contour as a closed line, with only the points that it needs to stay within `tolerance` pixels."""
    # Douglas-Peucker, on all stretches at once. scikit-image's imports scipy.signal, a third of the start-up time.
    places, kept = np.arange(len(points)), np.unique([0, len(points) - 1])
    while len(kept) < len(points):
        stretch = np.searchsorted(kept[1:-1], places, side="right")
        offsets, chords = points - points[kept[stretch]], np.diff(points[kept], axis=0)[stretch]
        along = (offsets * chords).sum(axis=1) / np.maximum((chords * chords).sum(axis=1), 1e-12)
        distances = np.hypot(*(offsets - along.clip(0, 1)[:, None] * chords).T)
        farthest = places[(distances > tolerance) & (distances == np.maximum.reduceat(distances, kept[:-1])[stretch])]
        if not len(farthest):
            break
        kept = np.union1d(kept, farthest[np.unique(stretch[farthest], return_index=True)[1]])
    return Line(label=label, points=points[kept].tolist(), closed=True)


def figure(
    ctx: ToolContext,
    name: str,
    title: str,
    image: Image.Image,
    lines: Iterable[Line] = (),
    box: Box | None = None,
    side: int = LONGEST_SIDE,
) -> Figure:
    """Store `box` of a picture, without burned-in text, as a figure. `lines` are in the picture's coordinates."""
    left, top, right, bottom = box or (0, 0, image.width, image.height)
    left, top, right, bottom = max(left, 0), max(top, 0), min(right, image.width), min(bottom, image.height)
    scale = min(side / max(right - left, bottom - top), 4.0)
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    shown = image.resize(size, Image.Resampling.BICUBIC, (left, top, right, bottom), reducing_gap=1.5)
    moved = [
        line.model_copy(
            update={"points": [(round((x - left) * scale, 1), round((y - top) * scale, 1)) for x, y in line.points]}
        )
        for line in lines
    ]
    return Figure(title=title, image=ctx.store.put_picture(name, without_burned_in_text(shown)), size=size, lines=moved)
