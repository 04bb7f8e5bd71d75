"""Whether a photograph, and an outline found in it, can be relied on."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from dxgraph.tools.declarations import Unusable
from dxgraph.tools.networks.segmenter import Prediction, largest_piece
from dxgraph.tools.networks.window import cut

# Each limit lies beyond all but the worst of the training photographs, and within deliberately spoilt copies of them.
FEWEST_DISC_PIXELS = 24
DARKEST = 40
FLATTEST = 4.0
LEAST_SHARPNESS = 0.17
# Among several candidates a lesion or a reflection may pass by chance, so a later one must be surer than the first.
LEAST_CERTAINTY, LEAST_LATER_CERTAINTY = 0.8, 0.9
LEAST_SAM_CERTAINTY = 0.7  # its masks are drawn at a quarter of the size, so their edges are soft
LEAST_ROUNDNESS = 0.8
MOST_CUT_OFF = 0.25
MOST_CUP_OUTSIDE = 0.15
MOST_RATIO_SHIFT = 0.2


@dataclass(frozen=True)
class Signs:
    """What the checks look at."""

    disc_pixels: float
    brightness: float  # of the disc's brightest channel, 0 to 255
    contrast: float
    sharpness: float  # fine detail against coarse, at the scale of the disc, so that resolution does not count
    certainty: float  # the share of the possible disc that is a sure one, under every flip
    roundness: float
    cut_off: float  # the share of the disc's edge that is the edge of the picture
    cup_outside: float
    ratio_shift: float  # between flips


def read_signs(image: Image.Image, prediction: Prediction) -> Signs:
    size, (disc_map, cup_map) = prediction.inside.shape[0], prediction.maps[:2]
    disc, cup = largest_piece(disc_map > 0.5), cup_map > 0.5
    if disc.sum() < 0.05 * size**2:
        raise Unusable("no_disc", "No optic disc was found.")
    pixels = cut(image, prediction.window, size)[0].astype(np.float32)
    grey = pixels @ np.array([0.25, 0.65, 0.1], np.float32)
    fine, middle, coarse = (ndimage.gaussian_filter(grey, sigma) for sigma in (0.9, 1.8, 6.0))
    core = ndimage.minimum_filter(prediction.inside, 13, mode="nearest") & ndimage.maximum_filter(disc, 13)
    core = core if core.any() else disc
    rim = ndimage.binary_dilation(np.pad(disc, 1)) & ~np.pad(disc, 1)
    heights = (prediction.views[:, :2] > 0.5).any(axis=3).sum(axis=2)
    spread = np.linalg.eigvalsh(np.cov(np.nonzero(disc))).clip(min=1e-6)
    sure, possible = (prediction.views[:, 0] > 0.7).all(axis=0), (prediction.views[:, 0] > 0.3).any(axis=0)
    return Signs(
        disc_pixels=float(2 * np.sqrt(disc.sum() / np.pi) * prediction.window.side / size),
        brightness=float(pixels[disc].mean(axis=0).max()),
        contrast=float(grey[core].std()),
        sharpness=float((fine - middle)[core].std() / ((middle - coarse)[core].std() + 1e-6)),
        certainty=float((sure & disc).sum() / possible.sum()),
        roundness=float(
            disc.sum() / (4 * np.pi * np.sqrt(spread.prod())) * min(1, 1.7 * (spread[0] / spread[1]) ** 0.5)
        ),
        cut_off=float((rim & ~np.pad(prediction.inside, 1)).sum() / rim.sum()),
        cup_outside=float((cup & ~disc).sum() / max(cup.sum(), 1)),
        ratio_shift=float(np.ptp(heights[:, 1] / np.maximum(heights[:, 0], 1))),
    )


def check(signs: Signs, least_certainty: float = LEAST_CERTAINTY) -> None:
    """Raise `Unusable` for the first check that fails."""
    failures = (
        (signs.brightness < DARKEST, "too_dark", "The photograph is too dark to outline the optic disc."),
        (signs.contrast < FLATTEST, "no_detail", "The optic disc shows no detail: it is over- or underexposed."),
        (
            signs.disc_pixels < FEWEST_DISC_PIXELS,
            "low_resolution",
            f"The optic disc is only {signs.disc_pixels:.0f} pixels across, too few to measure.",
        ),
        (signs.sharpness < LEAST_SHARPNESS, "blurred", "The photograph is too blurred to outline the cup."),
        (
            signs.certainty < least_certainty or signs.roundness < LEAST_ROUNDNESS,
            "no_disc",
            "No optic disc could be outlined with confidence.",
        ),
        (signs.cut_off > MOST_CUT_OFF, "disc_cut_off", "The optic disc is cut off by the edge of the picture."),
        (signs.cup_outside > MOST_CUP_OUTSIDE, "cup_outside_disc", "The cup that was found lies outside the disc."),
        (
            signs.ratio_shift > MOST_RATIO_SHIFT,
            "unstable_ratio",
            f"The cup-to-disc ratio shifts by {signs.ratio_shift:.2f} when the photograph is flipped.",
        ),
    )
    for failed, code, reason in failures:
        if failed:
            raise Unusable(code, reason)
