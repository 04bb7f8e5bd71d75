"""Preparing an echo frame for the network: finding its fan, and turning it upright."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import Image
from scipy import ndimage

from dxgraph.inputs.scans import Cine, Picture
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.networks.borders import content_box
from dxgraph.tools.networks.segmenter import Segmenter, largest_piece
from dxgraph.tools.networks.window import Window

# The fan is found on a copy of about this many pixels a side.
COARSE_PIXELS = 96
# A taper is the lit pixels near the bottom over those near the top: 3 to 4 for a whole upright fan, and 1 across it.
CLEAR_TAPER, REVERSED_TAPER, EVEN_FLANKS = 2.2, 1.6, 1.3
SURE_ENOUGH_TO_TURN = 0.78


@dataclass(frozen=True)
class Framing:
    """How a frame is shown to the network: without plain margins, with square pixels, and turned upright."""

    box: tuple[slice, slice]
    aspect: float  # a pixel's width over its height
    turns: int = 0

    @classmethod
    def of(cls, segmenter: Segmenter, scan: Picture | Cine) -> "Framing":
        first = scan.frames[0] if isinstance(scan, Cine) else scan.pixels
        down, across = scan.spacing_mm or (1, 1)
        framing = cls(content_box(np.atleast_3d(brightest(scan) if isinstance(scan, Cine) else first)), across / down)
        return replace(framing, turns=_turns_to_upright(framing.image(first), partial(_sureness, segmenter), scan.name))

    def image(self, pixels: np.ndarray) -> Image.Image:
        image = Image.fromarray(pixels[self.box]).convert("L")
        image = image.resize((round(image.width * self.aspect), image.height), Image.Resampling.BILINEAR)
        return image.rotate(90 * self.turns, expand=True)

    def restore(self, labels: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """Put the labels of `image` back on the frame's own pixels."""
        mask = np.zeros(shape[:2], np.uint8)
        turned_back = Image.fromarray(np.rot90(labels, -self.turns))
        mask[self.box] = np.asarray(turned_back.resize(mask[self.box].shape[::-1], Image.Resampling.NEAREST))
        return mask


@dataclass(frozen=True)
class Frame:
    """A frame to segment. `index` is its place in its cine, if it came from one."""

    picture: Picture
    framing: Framing
    image: Image.Image
    window: Window
    index: int | None = None

    @classmethod
    def of(cls, segmenter: Segmenter, picture: Picture) -> "Frame":
        framing = Framing.of(segmenter, picture)
        image = framing.image(picture.pixels)
        return cls(picture, framing, image, find_sector(image))

    @property
    def extent(self) -> np.ndarray:
        """The height and width of what the window shows, which differ if the fan fills the picture."""
        return np.minimum(self.window.side, (self.image.height, self.image.width))

    def aligned(self, other: "Frame") -> Image.Image:
        """Return another frame of the same cine on this one's pixels."""
        if other.picture.pixels.shape == self.picture.pixels.shape and other.framing.turns == self.framing.turns:
            return self.framing.image(other.picture.pixels)
        return other.image.resize(self.image.size, Image.Resampling.BILINEAR)


def find_sector(image: Image.Image) -> Window:
    """Find the square around the fan, without the text and traces that scanners draw beside it."""
    pixels = np.asarray(image)
    rows, columns = content_box(pixels[..., None])
    content = Window((rows.start + rows.stop) / 2, (columns.start + columns.stop) / 2, max(pixels[rows, columns].shape))
    step = max(1, round(content.side / COARSE_PIXELS))
    coarse = pixels[rows, columns][::step, ::step]
    lit = coarse > np.percentile(coarse, 10) + 3
    fan = largest_piece(ndimage.binary_opening(ndimage.binary_closing(lit), iterations=3))
    if fan.mean() < 0.1:
        return content
    down, across = ndimage.find_objects(fan.astype(int))[0]
    side = 1.08 * step * max(down.stop - down.start, across.stop - across.start)
    if side > 0.85 * content.side:
        return content
    return Window(
        rows.start + step * (down.start + down.stop) / 2, columns.start + step * (across.start + across.stop) / 2, side
    )


def _turns_to_upright(image: Image.Image, sureness: Callable[[Image.Image], float], name: str) -> int:
    """Count the anticlockwise quarter turns that put the apex at the top; raise Unusable if that is in doubt.

    Neither witness is enough alone. A dark fan has no clear shape, and the network, whose `sureness` of a picture runs
    from 0 to 1, finds an upright ventricle in many frames that are not.
    """
    pixels = np.asarray(image)
    sector = pixels[find_sector(image).overlap(pixels.shape)]
    lit = sector > np.percentile(sector, 5) + 3
    tapers = [_taper(np.rot90(lit, turns)) for turns in range(4)]
    clear = [tapers[at] > CLEAR_TAPER and max(tapers[at - 1], tapers[at - 3]) < EVEN_FLANKS for at in range(4)]
    if clear[0]:
        return 0
    scores = [sureness(image.rotate(90 * turns, expand=True)) for turns in range(4)]
    best = int(np.argmax(scores))
    if best == 0 and not any(clear) and tapers[2] < REVERSED_TAPER:
        return 0
    if tapers[best] > CLEAR_TAPER and scores[best] >= SURE_ENOUGH_TO_TURN:
        return best
    raise Unusable("apex_down", f"{name} does not show a ventricle with its apex at the top. Is it an apical view?")


def _taper(lit: np.ndarray) -> float:
    top, bottom = (lit[round(at * len(lit)) : round((at + 0.15) * len(lit))].sum() for at in (0.1, 0.75))
    return float((bottom + 1) / (top + 1))


def brightest(cine: Cine) -> np.ndarray:
    """Return each pixel at its brightest, which shows the whole fan."""
    return cine.frames[:: max(1, len(cine.frames) // 20)].max(axis=0)


def _sureness(segmenter: Segmenter, image: Image.Image) -> float:
    """Return the share of each possible region that is one sure piece, averaged over the regions."""
    maps = segmenter.predict(image, find_sector(image)).maps
    return float(np.mean([largest_piece(region > 0.8).sum() / max(1, (region > 0.2).sum()) for region in maps]))
