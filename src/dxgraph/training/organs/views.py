"""Random views of CT slices: another body shape, contrast phase and scanner.

A whole batch is made at once on the training device, and nothing waits for a result, so a GPU needs no CPU to feed it.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from dxgraph.tools.networks.body import centred
from dxgraph.tools.networks.organs import OrganSpec
from dxgraph.training.organs.slices import UNLABELLED, LabelledSlice, twin_of

# Training scans seldom show disease or lack contrast, so views imitate both. These are parts of class names.
ENHANCING = ("liver", "spleen", "kidney", "pancreas", "adrenal", "heart", "atrial")
VESSELS = ("aorta", "trunk", "artery", "vein", "vena")
HOLLOW = ("stomach", "bowel", "duodenum", "colon", "urinary")
DILATING, ENLARGING = "aorta", "spleen"
UNENHANCED = 0.48  # the grey level of 40 HU
SPLICED_SHARE, PARTNERS = 0.4, 24


class SliceBatch(NamedTuple):
    pixels: torch.Tensor  # (views, 1, rows, columns)
    targets: torch.Tensor  # (views, rows / 2, columns / 2), as the network gives its maps
    known: torch.Tensor  # (views, classes + 1): the classes whose absence from `targets` means that they are absent
    symmetric: torch.Tensor  # (views,): nothing labelled shows which side is which


class _Random:
    """Draws random numbers on a device, as (views, 1, 1, 1) unless another shape is given for each view."""

    def __init__(self, views: int, seed: int, device: torch.device) -> None:
        self.views, self.device = views, device
        self.generator = torch.Generator(device).manual_seed(seed)

    def normal(self, mean: float, spread: float, shape: Sequence[int] = (1, 1, 1)) -> torch.Tensor:
        return torch.empty(self.views, *shape, device=self.device).normal_(mean, spread, generator=self.generator)

    def uniform(self, low: float, high: float, shape: Sequence[int] = (1, 1, 1)) -> torch.Tensor:
        return torch.empty(self.views, *shape, device=self.device).uniform_(low, high, generator=self.generator)

    def chance(self, probability: float, shape: Sequence[int] = (1, 1, 1)) -> torch.Tensor:
        return self.uniform(0, 1, shape) < probability

    def field(self, channels: int, knots: int, spread: float) -> torch.Tensor:
        """Draw a smooth random field on a grid of 32 by 32."""
        return functional.interpolate(self.normal(0, spread, (channels, knots, knots)), (32, 32), mode="bicubic")


class SliceViews:
    def __init__(self, slices: Sequence[LabelledSlice], spec: OrganSpec, device: torch.device) -> None:
        def stored(values: object, dtype: torch.dtype) -> torch.Tensor:
            return torch.as_tensor(np.asarray(values), dtype=dtype, device=device)

        def named(*parts: str) -> torch.Tensor:
            return stored([any(part in name for part in parts) for name in by_target], torch.bool)

        by_target = ["", *spec.classes, *[""] * (UNLABELLED - len(spec.classes))]
        twins = [
            by_target.index(twin) if (twin := twin_of(name)) in by_target else at for at, name in enumerate(by_target)
        ]
        circles = np.stack([_circles(labelled.targets) for labelled in slices])
        shown = circles[:, : len(spec.classes) + 1, 2] > 0
        one_sided = [False, *(organ.shows_side for organ in spec.classes.values())]
        self._device, self._twins = device, stored(twins, torch.long)
        self._enhancing, self._hollow = named(*ENHANCING, *VESSELS), named(*HOLLOW)
        self._dilating, self._enlarging = named(DILATING), named(ENLARGING)
        self._greys = stored(_padded([labelled.grey for labelled in slices]), torch.uint8)
        # Shifted by one, so that what lies outside the picture comes back as UNLABELLED.
        self._targets = stored(_padded([labelled.targets + np.uint8(1) for labelled in slices]), torch.uint8)
        self._sides = stored(self._greys.shape[:0:-1], torch.float32)
        self._boxes = stored([labelled.box for labelled in slices], torch.float32)
        self._circles = stored(circles, torch.float32)
        self._known = stored([labelled.known for labelled in slices], torch.bool)
        self._symmetric = stored(~(shown & one_sided).any(axis=1), torch.bool)
        self._cumulative_chances = stored(np.cumsum(_chances(slices, shown))[:-1], torch.float32)
        self._partners = stored(_partners(slices, shown), torch.long)

    def batch(self, count: int, shape: tuple[int, int], seed: int, *, splice: bool = False) -> SliceBatch:
        """Draw views. With `splice`, some join parts of two patients, so that few patients make many bodies."""
        random = _Random(count, seed, self._device)
        drawn = torch.searchsorted(self._cumulative_chances, random.uniform(0, 1, ()))
        pairs = count // 2 if splice else 0
        partners = self._partners[drawn, random.uniform(0, PARTNERS - 0.001, ()).long()]
        drawn = torch.cat([drawn[: count - pairs], partners[:pairs]])
        pixels, targets = self._warped(drawn, shape, random)
        pixels, known = self._with_other_contrast(pixels, targets, random), self._known[drawn]
        if pairs:
            order = torch.arange(count, device=self._device)
            other = torch.cat([order[count - pairs :], order[pairs : count - pairs], order[:pairs]])
            spliced = random.chance(SPLICED_SHARE)
            share = spliced * _one_side(shape, random)
            pixels = pixels.lerp(pixels[other], share)
            targets = torch.where(functional.avg_pool2d(share, 2) > 0.5, targets[other], targets)
            known = known & (known[other] | ~spliced[:, 0, 0])
        return SliceBatch(centred(_rescanned(pixels, random)), targets[:, 0], known, self._symmetric[drawn])

    def _warped(
        self, drawn: torch.Tensor, shape: tuple[int, int], random: _Random
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Cut each body out in another shape, with one structure larger or smaller."""
        circles, choice = self._circles[drawn], random.uniform(0, 1)
        aneurysm, enlarged = choice < 0.1, choice > 0.9
        wanted = (aneurysm[:, 0, 0] & self._dilating) | (enlarged[:, 0, 0] & self._enlarging)
        chosen = ((random.uniform(0, 1, (256,)) + wanted) * (circles[..., 2] > 0)).argmax(dim=1, keepdim=True)
        circle = circles.take_along_dim(chosen[..., None], dim=1)[:, 0, :, None, None]
        centre, radius = circle[:, :2], circle[:, 2:].clamp(min=1)
        diseased = wanted.gather(1, chosen)[..., None, None]
        factor = torch.where(aneurysm, random.uniform(1.3, 3.2), random.uniform(1.15, 1.7))
        factor = torch.where(diseased, factor, random.normal(0, 0.18).exp())
        box = self._boxes[drawn][..., None, None]
        factor = factor.minimum(1 + 0.09 * (box[:, 2:3] - box[:, :1]) / radius)
        points = _swollen(_body_points(box, shape, random), centre, radius, factor)
        mirrored = self._symmetric[drawn][:, None, None, None] & random.chance(0.5)
        points = torch.where(mirrored, points.flip(-1), points)

        grid = 2 * points / self._sides[:, None, None] - 1
        pixels = _sample(self._greys[drawn], grid, "bilinear") / 255
        targets = (_sample(self._targets[drawn], functional.avg_pool2d(grid, 2), "nearest").long() - 1) % 256

        # Thrombus darkens an aneurysm's wall, and leaves a bright lumen off its centre.
        from_lumen = _length(points - centre - radius * random.normal(0, 0.2, (2, 1, 1)))
        vessel = _enlarged((targets == chosen[..., None, None]).float()) > 0.2
        clotted = vessel & (from_lumen > radius * random.uniform(0.4, 0.85)) & aneurysm & diseased & random.chance(0.6)
        pixels = torch.where(clotted, pixels.clamp(max=UNENHANCED), pixels)
        return pixels, torch.where(mirrored, self._twins[targets], targets)

    def _with_other_contrast(self, pixels: torch.Tensor, targets: torch.Tensor, random: _Random) -> torch.Tensor:
        """Brighten soft tissue as a whole and each organ by its own amount, fill the gut, or take all contrast away."""

        def painted(by_target: torch.Tensor) -> torch.Tensor:
            return by_target.gather(1, targets.flatten(1)).view_as(targets)

        own = random.normal(0, 0.25, (256,)) * random.chance(0.6, (1,))
        own[:, 0] = own[:, UNLABELLED] = 0
        gains = _enlarged(painted(own + random.normal(0.1, 0.3, (1,)))).clamp(-0.7, 1.2)
        enhanced = pixels + gains * (pixels - 0.42).relu()

        drunk = painted(self._hollow * random.chance(0.15, (256,)) * random.uniform(0.1, 0.6, (256,)))
        enhanced = enhanced + _enlarged(_eroded(drunk)) * (pixels > 0.3)

        # Enhancing organs come down to about the grey of muscle; now and then lower, as with fat in a liver.
        levels = random.normal(UNENHANCED + 0.015, 0.02, (256,)) - 0.09 * random.chance(0.15, (256,))
        ceilings = _enlarged(_eroded(painted(torch.where(self._enhancing, levels, 1.0))))
        plain = pixels.minimum(ceilings.lerp(pixels, 0.08) + random.normal(0, 0.02, pixels.shape[1:]))
        return torch.where(random.chance(0.12), plain, enhanced)


def _padded(arrays: Sequence[np.ndarray]) -> np.ndarray:
    stack = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), np.uint8)
    for plane, array in zip(stack, arrays, strict=True):
        plane[: array.shape[0], : array.shape[1]] = array
    return stack


def _circles(targets: np.ndarray) -> np.ndarray:
    """Return for each target value its centre's x and y, and the radius of a circle of its area."""
    rows, columns = np.nonzero((targets != 0) & (targets != UNLABELLED))
    areas, x, y = (np.bincount(targets[rows, columns], weights, 256) for weights in (None, columns + 0.5, rows + 0.5))
    return np.column_stack([x / areas.clip(1), y / areas.clip(1), np.sqrt(areas / math.pi)])


def _chances(slices: Sequence[LabelledSlice], shown: np.ndarray) -> np.ndarray:
    """Neighbouring slices are near copies, so short series and slices with rare classes are drawn more often."""
    lengths = Counter(labelled.patient for labelled in slices)
    shown = shown & [labelled.covered for labelled in slices]
    rarity = (shown * shown.sum(axis=0).clip(1) ** -0.4).max(axis=1)
    weights = np.maximum(rarity, len(slices) ** -0.4) * [lengths[labelled.patient] ** -0.4 for labelled in slices]
    # Each labelling scheme gets a share by its patients, however many rare classes it has.
    schemes = np.array([labelled.covered.tobytes().hex() for labelled in slices])
    for scheme in set(schemes):
        members = np.flatnonzero(schemes == scheme).tolist()
        weights[members] *= len({slices[index].patient for index in members}) ** 0.6 / weights[members].sum()
    return weights / weights.sum()


def _partners(slices: Sequence[LabelledSlice], shown: np.ndarray) -> np.ndarray:
    """For each slice, find those of other patients at about its level: the ones that show the same structures."""
    present = shown.astype(np.float32)
    patients = np.unique([labelled.patient for labelled in slices], return_inverse=True)[1]
    partners = []
    for own, patient in zip(present, patients, strict=True):
        shared = present @ own
        likeness = shared / (present.sum(axis=1) + own.sum() - shared + 1) - 0.5 * (patients == patient)
        partners.append(np.resize(np.argsort(-likeness, kind="stable")[:PARTNERS], PARTNERS))
    return np.stack(partners)


def _plane(shape: tuple[int, int], device: torch.device) -> torch.Tensor:
    """Return each pixel's x and y, from -1 to 1, as (1, 2, rows, columns)."""
    rows, columns = ((torch.arange(length, device=device) + 0.5) / length * 2 - 1 for length in shape)
    return torch.stack(torch.meshgrid(columns, rows, indexing="xy"))[None]


def _body_points(box: torch.Tensor, shape: tuple[int, int], random: _Random) -> torch.Tensor:
    """For each pixel of a view, return its x and y in the slice."""
    ripple = (random.field(2, 4, 0.05) + random.field(2, 9, 0.02)) * random.uniform(0.3, 1.3)
    points = _plane(shape, random.device) + functional.interpolate(ripple, shape, mode="bilinear")
    zoom = (random.normal(0, 0.1) + random.normal(0, 0.05, (2, 1, 1))).exp()
    x, y = ((points * zoom + random.normal(0, 0.055, (2, 1, 1))) * (box[:, 2:] - box[:, :2]) / 2).split(1, dim=1)
    angle = random.normal(0, 0.12)
    cos, sin = angle.cos(), angle.sin()
    return torch.cat([cos * x - sin * y, sin * x + cos * y], dim=1) + (box[:, :2] + box[:, 2:]) / 2


def _swollen(points: torch.Tensor, centre: torch.Tensor, radius: torch.Tensor, factor: torch.Tensor) -> torch.Tensor:
    """Move sampling points so that a round structure grows forwards, pushing its neighbours aside."""
    growth = (factor - 1) * radius
    forwards = torch.cat([0 * growth, growth], dim=1)
    offsets = points - (centre - forwards)
    distance = _length(offsets).clamp(min=1e-3)
    shift = forwards + offsets * (factor * radius / distance).clamp(max=1) * (1 / factor - 1)
    return points + shift * (-((distance - factor * radius).relu() / (2.5 * growth.abs() + 2)).square()).exp()


def _one_side(shape: tuple[int, int], random: _Random) -> torch.Tensor:
    """Return 1 on one side of a random line across the body and 0 on the other, with a soft edge."""
    direction = functional.normalize(random.normal(0, 1, (2, 1, 1)))
    across = (_plane(shape, random.device) * direction).sum(dim=1, keepdim=True) + random.normal(0, 0.2)
    return (across * 25 + 0.5).clamp(0, 1)


def _rescanned(pixels: torch.Tensor, random: _Random) -> torch.Tensor:
    """Give each view another scanner's sharpness, noise and grey scale."""
    pixels, tissue = pixels.clamp(0, 1), pixels > 0.02
    pixels = pixels.lerp(_blurred(_blurred(pixels)), random.uniform(-1.2, 1) * random.chance(0.65))
    noise = random.normal(0, 1, pixels.shape[1:])
    noise = noise.lerp(3 * _blurred(noise), random.uniform(0, 1)) * random.uniform(0, 0.06) * random.chance(0.5)
    shading = functional.interpolate(random.field(1, 5, 0.02), pixels.shape[2:], mode="bilinear")
    pixels = (pixels + (noise + shading + random.normal(0, 0.02)) * tissue).clamp(0, 1)
    return (pixels ** random.normal(0, 0.15).exp() * random.normal(0, 0.08).exp()).clamp(0, 1)


def _sample(values: torch.Tensor, grid: torch.Tensor, mode: str) -> torch.Tensor:
    return functional.grid_sample(values[:, None].float(), grid.permute(0, 2, 3, 1), mode, align_corners=False)


def _length(offsets: torch.Tensor) -> torch.Tensor:
    return torch.hypot(offsets[:, :1], offsets[:, 1:])


def _enlarged(maps: torch.Tensor) -> torch.Tensor:
    return functional.interpolate(maps, scale_factor=2.0, mode="bilinear")


def _eroded(maps: torch.Tensor) -> torch.Tensor:
    return -functional.max_pool2d(-maps, 3, 1, 1)


def _blurred(maps: torch.Tensor) -> torch.Tensor:
    return functional.avg_pool2d(maps, 3, 1, 1)
