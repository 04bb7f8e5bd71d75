"""Drawing the random views of labelled images that a segmenter learns from."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from PIL import Image
from torch.nn import functional

from dxgraph.tools.networks.specs import SegmenterSpec
from dxgraph.tools.networks.window import Window, standardise
from dxgraph.training import augment

RADIOGRAPH = "xray"
GREY_SCANS = ("mri", "echo", "echo3d")
# An image that would shrink to no less than this is sampled as it is, since it hardly aliases.
LEAST_DIRECT_SCALE = 0.75


@dataclass
class Example:
    """One picture or slice. `outlines` has a 0/255 image for each region that was labelled; others are unknown."""

    image: Image.Image
    outlines: dict[str, Image.Image]
    patient: str
    source: str = ""
    spacing_mm: float | None = None
    id: str = ""
    emphasis: float = 1.0  # how much more often it is drawn

    @cached_property
    def extent(self) -> Window | None:
        """The square that just holds everything outlined."""
        outlined = np.any([np.asarray(outline) for outline in self.outlines.values()], axis=0)
        return Window.around(outlined, 1.0) if outlined.any() else None


def home_window(example: Example, spec: SegmenterSpec, *, locating: bool) -> Window:
    """Return what the network would be shown of this example at inference."""
    whole = Window.whole((example.image.height, example.image.width))
    centre = example.extent or whole
    if spec.crop_margin and not locating and example.extent:
        return example.extent.scaled(spec.crop_margin)
    if spec.field_mm and example.spacing_mm:
        return Window(centre.row, centre.column, spec.field_mm / example.spacing_mm)
    return whole


def _random_window(example: Example, spec: SegmenterSpec, rng: np.random.Generator, *, locating: bool) -> Window:
    window, shift, zoom = home_window(example, spec, locating=locating), 0.05, 0.12
    if locating and example.extent:
        disc, choice = example.extent, rng.random()
        if choice < 0.5:  # a crop, of any tightness
            side = math.exp(rng.uniform(math.log(1.1 * disc.side), math.log(max(window.side, 1.2 * disc.side))))
            slack = (side - disc.side) / 2
            return Window(disc.row + rng.uniform(-slack, slack), disc.column + rng.uniform(-slack, slack), side)
        if choice < 0.58:  # anywhere, so that it also learns to find nothing
            row, column = rng.uniform(0.2, 0.8, 2) * (example.image.height, example.image.width)
            return Window(row, column, window.side * rng.uniform(0.15, 0.5))
        window, zoom = window.scaled(1.1), 0.2
    elif spec.crop_margin:
        shift, zoom = 0.03, 0.09
    elif spec.field_mm:
        shift, zoom = 0.4 if rng.random() < 0.06 else 0.09, 0.14  # a wide scan is searched with windows that miss
    elif spec.modality == RADIOGRAPH:
        window, zoom = window.scaled(1.04), 0.15
    row, column = rng.normal(0, shift * window.side, 2)
    return Window(window.row + row, window.column + column, window.side * math.exp(rng.normal(0, zoom)))


class Views:
    """An endless supply of augmented (pixels, targets, known) batches. Small sources are drawn more often."""

    def __init__(self, examples: Sequence[Example], spec: SegmenterSpec, *, locating: bool) -> None:
        self.examples, self.spec, self.locating = examples, spec, locating
        self.regions = list(spec.regions)[:1] if locating else list(spec.regions)
        sizes = Counter(example.source for example in examples)
        labelled = [sum(name in example.outlines for name in self.regions) / len(self.regions) for example in examples]
        probabilities = np.array([example.emphasis * sizes[example.source] ** -0.5 for example in examples]) * labelled
        self.probabilities = probabilities / probabilities.sum()

    def batch(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
        chosen = rng.choice(len(self.examples), count, p=self.probabilities)
        return tuple(np.stack(part) for part in zip(*(self._view(self.examples[i], rng) for i in chosen), strict=True))

    def _view(self, example: Example, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        spec, cropped = self.spec, bool(self.spec.crop_margin) and not self.locating
        window = _random_window(example, spec, rng, locating=self.locating)
        film = spec.modality == RADIOGRAPH and spec.channels == 1
        bulge = 0.3 if cropped else 0.2 if film else 0.0
        grid = random_grid(spec.size, rng, upright=spec.upright, bulge=bulge, stretch=0.1 if film else 0.05)
        known = np.array([name in example.outlines for name in self.regions])
        outlines = [example.outlines[name] for name in self.regions if name in example.outlines]
        stack, inside = sample([example.image, *outlines], window, grid)

        pixels = stack[: spec.channels].round().astype(np.uint8).transpose(1, 2, 0)
        if cropped and spec.crop_margin and rng.random() < 0.3:
            inside &= augment.tight_crop(spec.size, 1.1 / spec.crop_margin, rng)
        if spec.has_context:
            pixels = augment.vary_context(pixels, rng, neighbours=bool(spec.context_mm), partner=spec.paired)
        if rng.random() < 0.85:
            if spec.has_context or (spec.modality in GREY_SCANS and spec.channels == 1):
                pixels = augment.rescan(pixels, rng)
            else:
                if film:
                    pixels = augment.re_expose(pixels, rng)
                pixels = augment.degrade(augment.recolour(pixels, rng, 0.4 if film else 1.0), rng)
        targets = np.zeros((len(self.regions), spec.size, spec.size), np.float32)
        targets[known] = stack[spec.channels :] * (inside / np.float32(255))
        return standardise(pixels, inside), targets, known.astype(np.float32)


def random_grid(
    size: int, rng: np.random.Generator, *, upright: bool, bulge: float = 0.0, stretch: float = 0.05
) -> np.ndarray:
    """Turn, mirror, stretch and ripple a window. Returns each pixel's x and y, (2, size, size); the edges are at ±1.

    `bulge` swells or shrinks the middle against the edge, which makes rare proportions (a very large cup) common.
    """
    axis = (np.arange(size, dtype=np.float32) + 0.5) / size * 2 - 1
    grid = np.stack(np.meshgrid(axis, axis, copy=False))
    if bulge:
        bell = np.exp(-axis * axis / 0.25)
        grid *= 1 + rng.uniform(-bulge, 0.6 * bulge) * np.outer(bell, bell)
    grid += augment.smooth_field(rng.normal(0, 0.018, (2, 5, 5)), (size, size))
    stretch = math.exp(rng.normal(0, stretch))
    mirror = -1 if rng.random() < (0.25 if upright else 0.5) else 1
    angle = rng.normal(0, 0.15) if upright or rng.random() < 0.5 else rng.uniform(-math.pi, math.pi)
    cos, sin = math.cos(angle), math.sin(angle)
    matrix = np.array([[cos, -sin], [sin, cos]]) * (mirror * stretch, 1 / stretch)
    return (matrix.astype(np.float32) @ grid.reshape(2, -1)).reshape(grid.shape)


def sample(images: Sequence[Image.Image], window: Window, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Read images of one size at a window's grid. Returns all their bands, and which points lie inside the images."""
    width, height = images[0].size
    x, y = grid[0] * float(window.side / 2) + float(window.column), grid[1] * float(window.side / 2) + float(window.row)
    inside = (x >= 0) & (x <= width) & (y >= 0) & (y <= height)
    left, top = min(max(0, int(x.min()) - 1), width - 1), min(max(0, int(y.min()) - 1), height - 1)
    right, bottom = max(left + 1, min(width, int(x.max()) + 2)), max(top + 1, min(height, int(y.max()) + 2))
    box, scale = (left, top, right, bottom), grid.shape[-1] / window.side
    if scale < LEAST_DIRECT_SCALE:
        shrunk = math.ceil(scale * (right - left)), math.ceil(scale * (bottom - top))
        parts = [image.resize(shrunk, Image.Resampling.BILINEAR, box, reducing_gap=2.0) for image in images]
    else:
        parts = [image.crop(box) for image in images]
    bands = np.concatenate([np.atleast_3d(np.asarray(part)).transpose(2, 0, 1) for part in parts], dtype=np.float32)
    places = np.stack([(x - left) * (2 / (right - left)) - 1, (y - top) * (2 / (bottom - top)) - 1], axis=-1)
    sampled = functional.grid_sample(
        torch.from_numpy(bands)[None], torch.from_numpy(places)[None], padding_mode="border", align_corners=False
    )
    return sampled[0].numpy() * inside.astype(np.float32), inside
