"""The square of an image that a network sees. Training and inference share it, so that they cannot drift apart."""

import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

# Keeps a nearly flat channel (a saturated red, a black frame) from being stretched into noise.
CONTRAST_FLOOR = 0.03


@dataclass(frozen=True)
class Window:
    """A square in pixel coordinates, where pixel (0, 0) covers [0, 1) x [0, 1). It may overhang the image."""

    row: float
    column: float
    side: float

    @classmethod
    def whole(cls, shape: tuple[int, ...]) -> "Window":
        return cls(shape[0] / 2, shape[1] / 2, max(shape[:2]))

    @classmethod
    def around(cls, mask: np.ndarray, margin: float) -> "Window":
        """Make a window of `margin` times the extent of a non-empty mask."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        height, width = rows[-1] + 1 - rows[0], columns[-1] + 1 - columns[0]
        return cls(float(rows[0] + height / 2), float(columns[0] + width / 2), float(margin * (height + width) / 2))

    @property
    def top(self) -> float:
        return self.row - self.side / 2

    @property
    def left(self) -> float:
        return self.column - self.side / 2

    def scaled(self, factor: float) -> "Window":
        return Window(self.row, self.column, self.side * factor)

    def to_image(self, inner: "Window", size: int) -> "Window":
        """Move a window found in this one's `size`-pixel cut to the coordinates of the image."""
        step = self.side / size
        return Window(self.top + inner.row * step, self.left + inner.column * step, inner.side * step)

    def overlap(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """Return the rows and columns of the image under this window."""
        return (
            slice(max(0, math.ceil(self.top)), max(0, min(shape[0], math.floor(self.top + self.side)))),
            slice(max(0, math.ceil(self.left)), max(0, min(shape[1], math.floor(self.left + self.side)))),
        )


def cut(image: Image.Image, window: Window, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the window as (size, size, channels) uint8, and which of those pixels lie inside the image."""
    step = window.side / size
    top, left = max(0, math.ceil(-window.top / step - 1e-6)), max(0, math.ceil(-window.left / step - 1e-6))
    bottom = min(size, math.floor((image.height - window.top) / step + 1e-6))
    right = min(size, math.floor((image.width - window.left) / step + 1e-6))
    pixels = np.zeros((size, size, len(image.getbands())), np.uint8)
    inside = np.zeros((size, size), bool)
    if bottom > top and right > left:
        box = (
            max(0.0, window.left + left * step),
            max(0.0, window.top + top * step),
            min(image.width, window.left + right * step),
            min(image.height, window.top + bottom * step),
        )
        part = image.resize((right - left, bottom - top), Image.Resampling.BILINEAR, box=box, reducing_gap=3.0)
        pixels[top:bottom, left:right] = np.atleast_3d(np.asarray(part))
        inside[top:bottom, left:right] = True
    return pixels, inside


def standardise(pixels: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Return (channels, size, size) at zero mean and unit spread, which takes out the camera's colour."""
    values = np.ascontiguousarray(pixels.transpose(2, 0, 1), dtype=np.float32) / 255
    if not inside.any():
        return values
    seen = values.reshape(len(values), -1).compress(inside.ravel(), axis=1)  # ten times faster than a boolean index
    mean, spread = seen.mean(axis=1)[:, None, None], seen.std(axis=1)[:, None, None]
    return (values - mean) / (spread + CONTRAST_FLOOR) * inside


def resample_to_image(maps: np.ndarray, window: Window, shape: tuple[int, ...]) -> np.ndarray:
    """Put the window's maps (count, size, size) on the image's own pixels in `window.overlap(shape)`."""
    rows, columns = window.overlap(shape)
    height, width = max(0, rows.stop - rows.start), max(0, columns.stop - columns.start)
    if not height or not width:
        return np.zeros((len(maps), height, width), np.float32)
    size = maps.shape[-1]
    edges = (columns.start - window.left, rows.start - window.top, columns.stop - window.left, rows.stop - window.top)
    left, top, right, bottom = (min(size, max(0.0, edge * size / window.side)) for edge in edges)
    return np.stack(
        [
            np.asarray(
                Image.fromarray(plane).resize((width, height), Image.Resampling.BILINEAR, (left, top, right, bottom))
            )
            for plane in maps.astype(np.float32, copy=False)
        ]
    )
