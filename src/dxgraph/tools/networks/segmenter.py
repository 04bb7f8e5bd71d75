"""Running a segmenter folder on pictures. It knows windows and regions, and nothing of any organ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from dxgraph.core.hub import loading
from dxgraph.tools.networks.channels import as_input
from dxgraph.tools.networks.classifier import Encoder
from dxgraph.tools.networks.session import Network
from dxgraph.tools.networks.specs import LOCATOR_FILE, WEIGHTS_FILE, SegmenterSpec
from dxgraph.tools.networks.window import Window, cut, resample_to_image, standardise

Maps = Callable[[np.ndarray], np.ndarray]
Flip = tuple[int, ...]
UNFLIPPED: tuple[Flip, ...] = ((),)
ALL_FLIPS: tuple[Flip, ...] = ((), (-1,), (-2,), (-2, -1))
FAINTEST_CANDIDATE = 0.15


def largest_piece(mask: np.ndarray) -> np.ndarray:
    pieces, count = ndimage.label(mask)
    return mask if count < 2 else pieces == 1 + np.bincount(pieces.ravel())[1:].argmax()


def paint(maps: np.ndarray, spec: SegmenterSpec) -> np.ndarray:
    """Turn region maps (regions, ...) into a label image. A label is what its region leaves to those inside it."""
    covered = [set(labels) for labels in spec.regions.values()]
    best, labels = 1 - maps.max(axis=0), np.zeros(maps.shape[1:], np.uint8)
    for index, region in enumerate(covered):
        inner = [other for other in range(len(covered)) if covered[other] < region]
        if own := region.difference(*(covered[other] for other in inner)):
            score = maps[index] - maps[inner].max(axis=0) if inner else maps[index]
            labels[score > best] = min(own)
            best = np.maximum(best, score)
    return labels


@dataclass(frozen=True)
class Prediction:
    """Probabilities (flips, regions, size, size) for a window, each flip turned back."""

    window: Window
    views: np.ndarray
    inside: np.ndarray

    @property
    def maps(self) -> np.ndarray:
        return self.views.mean(axis=0)


def _trained_sam(folder: Path, spec: SegmenterSpec, threads: int, offline: bool) -> Maps:
    with loading(str(folder), "sam"):
        from dxgraph.tools.networks.trained_sam import TrainedSam
    return TrainedSam(folder, spec, threads, offline)


class Segmenter:
    def __init__(
        self, folder: Path, spec: SegmenterSpec, threads: int, encoder: Encoder | None = None, *, offline: bool = False
    ) -> None:
        self.spec = spec
        network = _trained_sam(folder, spec, threads, offline) if spec.sam else Network(folder / WEIGHTS_FILE, threads)
        self._network: Maps = (lambda batch: network(encoder.grid(batch))) if encoder else network
        self._locator = Network(folder / LOCATOR_FILE, threads) if spec.crop_margin else None

    def predict(
        self, image: Image.Image, window: Window, flips: Sequence[Flip] = UNFLIPPED, size: int | None = None
    ) -> Prediction:
        return self._run(self._network, image, window, flips, size or self.spec.size)

    def labels(self, maps: np.ndarray, window: Window, shape: tuple[int, ...]) -> np.ndarray:
        """Turn a window's maps into a label image that covers the whole picture."""
        labels = np.zeros(shape[:2], np.uint8)
        labels[window.overlap(shape)] = paint(resample_to_image(maps, window, shape), self.spec)
        return labels

    def candidates(self, image: Image.Image) -> Iterator[Window]:
        """Yield where the first region may be, best first. Costlier searches run only if they are asked for."""
        assert self._locator and self.spec.crop_margin
        size, whole = self.spec.size, Window.whole((image.height, image.width))
        for window, pixels in ((whole, size), (whole, 2 * size), (whole.scaled(1.5), size)):
            probabilities = self._run(self._locator, image, window, UNFLIPPED, pixels).maps[0]
            if probabilities.max() < FAINTEST_CANDIDATE:
                continue
            pieces, count = ndimage.label(probabilities > probabilities.max() / 2)
            strengths = ndimage.sum_labels(probabilities**4, pieces, range(1, count + 1))
            for piece in np.argsort(-strengths)[:2]:
                yield window.to_image(Window.around(pieces == piece + 1, self.spec.crop_margin), pixels)

    def centre(self, image: Image.Image, window: Window) -> Window | None:
        """Move and scale the window until the first region fills it as in training. None if it is not there."""
        assert self.spec.crop_margin
        for _ in range(3):
            found = largest_piece(self.predict(image, window).maps[0] > 0.5)
            if not found.any():
                return None
            before, window = window, window.to_image(Window.around(found, self.spec.crop_margin), self.spec.size)
            moved = abs(window.row - before.row) + abs(window.column - before.column) + abs(window.side - before.side)
            if moved < 0.2 * window.side:
                break
        return window

    def outline(self, image: Image.Image, window: Window | None = None) -> np.ndarray:
        """Segment a picture with no checks, through the locator if there is one."""
        shape = (image.height, image.width)
        if self._locator:
            window = next(filter(None, (self.centre(image, found) for found in self.candidates(image))), None)
            if window is None:
                return np.zeros(shape, np.uint8)
        window = window or Window.whole(shape)
        return self.labels(self.predict(image, window).maps, window, shape)

    def _run(self, network: Maps, image: Image.Image, window: Window, flips: Sequence[Flip], size: int) -> Prediction:
        if len(image.getbands()) != self.spec.channels:
            image = as_input(self.spec, image)
        pixels, inside = cut(image, window, size)
        values = standardise(pixels, inside)
        outputs = network(np.stack([np.flip(values, flip) for flip in flips]))
        views = np.stack([np.flip(output, flip) for output, flip in zip(outputs, flips, strict=True)])
        return Prediction(window, views * inside, inside)
