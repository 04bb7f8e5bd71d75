"""Random changes of colour, quality and framing, so that a network learns the anatomy and not the camera."""

import io
import math
from functools import cache

import numpy as np
from PIL import Image, ImageFilter
from scipy import ndimage


def smooth_field(knots: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Enlarge small squares of values (..., count, count) to smooth fields (..., height, width)."""
    count = knots.shape[-1]
    return _cubic_weights(count, shape[0]) @ knots.astype(np.float32) @ _cubic_weights(count, shape[1]).T


@cache
def _cubic_weights(count: int, length: int) -> np.ndarray:
    identity = Image.fromarray(np.eye(count, dtype=np.float32))
    return np.asarray(identity.resize((count, length), Image.Resampling.BICUBIC))


def recolour(pixels: np.ndarray, rng: np.random.Generator, strength: float = 1.0) -> np.ndarray:
    """Give uint8 (height, width, channels) another camera's curves, white balance, lighting and clipping."""
    height, width, channels = pixels.shape
    values = pixels.astype(np.float32) / 255
    if channels == 3:
        grey = values.mean(axis=2, keepdims=True)
        saturation = 0.0 if rng.random() < 0.04 * strength else math.exp(rng.normal(0, 0.3 * strength))
        mixing = np.eye(3) + rng.normal(0, 0.05 * strength, (3, 3))
        values = np.clip((grey + (values - grey) * saturation) @ mixing.astype(np.float32), 0, 1)
    gamma = np.exp(rng.normal(0, 0.25 * strength) + rng.normal(0, 0.15 * strength, channels))
    gain = np.exp(rng.normal(0, 0.2 * strength) + rng.normal(0, 0.12 * strength, channels))
    lighting = smooth_field(np.exp(rng.normal(0, 0.11 * strength, (3, 3))), (height, width))[..., None]
    values = values ** gamma.astype(np.float32) * gain.astype(np.float32) * lighting
    return (np.clip(values, 0, 1) * 255).round().astype(np.uint8)


def re_expose(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give a uint8 radiograph (height, width, 1) another film's tone curve, processing, borders and polarity."""
    values, side = pixels[..., 0].astype(np.float32) / 255, len(pixels)
    if rng.random() < 0.6:  # digital radiographs have their large-scale contrast flattened, and films do not
        broad = ndimage.uniform_filter(values, int(side * rng.uniform(0.08, 0.3)))
        values = (values + rng.uniform(-0.6, 0.9) * (broad - broad.mean())).clip(-0.1, 1.1)
        values = (values - values.min()) / max(np.ptp(values), 1e-3)
    for _ in range(rng.poisson(0.8)):  # a breast, an opacity, or a part that the film over-exposed
        down, across = np.exp(-(((np.linspace(0, 1, side) - rng.random((2, 1))) / rng.uniform(0.04, 0.3, (2, 1))) ** 2))
        values += np.outer(down, across * rng.normal(0, 0.15)).astype(np.float32)
    curve = np.cumsum([0, *np.exp(rng.normal(0, 0.4, 5))])
    table = np.interp(np.linspace(0, 1, 1024) ** math.exp(rng.normal(0.15, 0.5)), np.linspace(0, 1, 6), curve)
    values = (table / curve[-1]).astype(np.float32).take((values.clip(0, 1) * 1023).astype(np.int16))
    values = values * rng.uniform(0.85, 1.1) - rng.uniform(0, 0.08)
    if rng.random() < 0.35:  # collimator shadows, or the film's clear edge
        top, bottom, left, right = (rng.uniform(-0.05, 0.1, 4).clip(0) * side).astype(int)
        inside = values[top : side - bottom, left : side - right]
        values = np.pad(inside, ((top, bottom), (left, right)), constant_values=rng.choice([0.0, 1.0]))
    if rng.random() < 0.3:  # a name label, blanked
        row, column = rng.integers(side // 8), rng.choice([0, side * 3 // 4])
        values[row : row + rng.integers(1, side // 7), column : column + side // 4] = rng.choice([0.0, 1.0])
    values = values.clip(0, 1)
    return ((1 - values if rng.random() < 0.15 else values) * 255).round().astype(np.uint8)[..., None]


def rescan(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give uint8 MRI or echo (height, width, slices) another scanner's shading, sharpness, noise and grey scale."""
    values = pixels.transpose(2, 0, 1).astype(np.float32, order="C")
    count = rng.integers(2, 6)
    values *= smooth_field(np.exp(rng.normal(0, rng.uniform(0.05, 0.28), (count, count))), pixels.shape)
    if rng.random() < 0.4:
        values += rng.uniform(4, 36) * (rng.random(values.shape, np.float32) - 0.5)
    if (choice := rng.random()) < 0.25:
        for _ in range(rng.integers(1, 4)):
            values = _blur(values)
    elif choice < 0.65:
        values += rng.uniform(0.5, 3) * (values - _blur(values))
    curve = np.cumsum([0, *np.exp(rng.normal(0, 0.35, 5))])
    levels = (np.linspace(0, 1, 256) * math.exp(rng.normal(0, 0.2))).clip(0, 1) ** math.exp(rng.normal(0, 0.3))
    table = np.interp(levels, np.linspace(0, 1, 6), 255 * curve / curve[-1]).round().astype(np.uint8)
    return table.take((values + 0.5).clip(0, 255).astype(np.uint8)).transpose(1, 2, 0)


def _blur(values: np.ndarray) -> np.ndarray:
    """Smooth (count, height, width) by weights of 1, 2, 1 each way, several times faster than a general filter."""
    down = values[:, :-2] + values[:, 2:] + 2 * values[:, 1:-1]
    blurred = values.copy()
    blurred[:, 1:-1, 1:-1] = (down[..., :-2] + down[..., 2:] + 2 * down[..., 1:-1]) / 16
    return blurred


def vary_context(pixels: np.ndarray, rng: np.random.Generator, *, neighbours: bool, partner: bool) -> np.ndarray:
    """Vary the channels that stand beside an image's own in (height, width, channels).

    A stack may run from either end. At times a neighbour or the partner is missing, so that the image stands in for it,
    or is displaced, as when it was taken in another breath-hold.
    """
    own = pixels[..., 1 if neighbours else 0]

    def varied(index: int, missing: float, displaced: float) -> np.ndarray:
        if (choice := rng.random()) < missing:
            return own
        shift = rng.normal(0, len(own) / 60, 2).round().astype(int)
        return np.roll(pixels[..., index], shift, (0, 1)) if choice < missing + displaced else pixels[..., index]

    before, after = rng.permutation([0, 2])
    planes = [varied(before, 0.06, 0.24), own, varied(after, 0.06, 0.24)] if neighbours else [own]
    return np.stack([*planes, varied(-1, 0.2, 0.1)] if partner else planes).transpose(1, 2, 0)


def degrade(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Blur or sharpen, add noise, and compress uint8 (height, width, channels)."""
    if rng.random() < 0.3:
        pixels = np.clip(pixels + rng.normal(0, rng.uniform(1, 6), pixels.shape), 0, 255).astype(np.uint8)
    image = Image.fromarray(pixels.squeeze(axis=2) if pixels.shape[2] == 1 else pixels)
    choice = rng.random()
    if choice < 0.25:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1.3) * image.width / 128))
    elif choice < 0.55:
        image = image.filter(ImageFilter.UnsharpMask(rng.uniform(1, 4), int(rng.uniform(40, 180)), 0))
    if rng.random() < 0.25:
        stream = io.BytesIO()
        image.save(stream, "JPEG", quality=int(rng.uniform(35, 90)))
        image = Image.open(stream)
    return np.atleast_3d(np.asarray(image))


def tight_crop(size: int, keep: float, rng: np.random.Generator) -> np.ndarray:
    """Return which pixels survive a crop that leaves at least the middle `keep` share of each axis."""
    common = rng.uniform(0, 1)
    top, bottom, left, right = (np.clip(common + rng.normal(0, 0.2, 4), 0, 1) * size * (1 - keep) / 2).astype(int)
    inside = np.zeros((size, size), bool)
    inside[top : size - bottom, left : size - right] = True
    return inside
