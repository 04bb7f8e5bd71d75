"""The losses of the two CT networks, and the self-training that spreads rare classes to every patient."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import nn
from torch.nn import functional

from dxgraph.tools.ct.plausibility import body_level
from dxgraph.tools.networks.body import POSES, Pose, stretched
from dxgraph.tools.networks.organs import OrganSpec
from dxgraph.training.loop import best_device, reduced_precision
from dxgraph.training.organs.slices import UNLABELLED, LabelledSlice
from dxgraph.training.organs.views import SliceViews

BATCH = 8
SURE, GUESSED_TOGETHER = 0.7, 16
PRESENCE_WEIGHT, LEAST_VISIBLE = 0.4, 5  # the second in pixels of the network's maps


def partial_label_loss(logits: torch.Tensor, targets: torch.Tensor, covered: torch.Tensor) -> torch.Tensor:
    """Compute cross-entropy plus Dice. An unlabelled pixel may be background, or a class that is not covered."""
    probabilities = logits.permute(0, 2, 3, 1).flatten(1, 2).softmax(dim=2)
    targets = targets.flatten(1)
    labelled = targets != UNLABELLED
    targets = targets * labelled
    allowed = (~covered).float()
    allowed[:, 0] = 1
    own = probabilities.gather(2, targets[..., None])[..., 0]
    entropy = -(torch.where(labelled, own, (probabilities @ allowed[..., None])[..., 0]) + 1e-7).log().mean()

    overlap = torch.zeros_like(allowed).scatter_add(1, targets, own)
    size = torch.zeros_like(allowed).scatter_add(1, targets, torch.ones_like(own))
    # A class's peak on a slice is read as the confidence that it is visible, so the peak is trained to mean that.
    places = probabilities.detach().max(dim=1, keepdim=True).indices
    peaks = probabilities.gather(1, places)[:, 0].clamp(1e-4, 1 - 1e-4)
    judged = (covered & ((size == 0) | (size >= LEAST_VISIBLE)))[:, 1:]
    errors = functional.binary_cross_entropy(peaks, (size > 0).float(), reduction="none")[:, 1:]
    presence = PRESENCE_WEIGHT * ((errors * judged).sum(dim=1) / judged.sum(dim=1).clamp(min=1)).mean()
    # Over the batch, so that a false alarm on a slice without the organ costs too.
    overlap, size, claimed = ((part * covered).sum(dim=0)[1:] for part in (overlap, size, probabilities.sum(dim=1)))
    # A miss weighs more than a false alarm: small organs are otherwise given up.
    dice = 1 - overlap / (0.6 * size + 0.4 * claimed + 1)
    return 2 * entropy + (dice * (size > 0)).sum() / (size > 0).sum().clamp(min=1) + presence


def organ_loss(network: nn.Module, views: SliceViews, shape: tuple[int, int], count: int, seed: int) -> torch.Tensor:
    batch = views.batch(count, shape, seed, splice=True)
    return partial_label_loss(_run(network, batch.pixels), batch.targets, batch.known)


def pose_loss(network: nn.Module, views: SliceViews, shape: tuple[int, int], count: int, seed: int) -> torch.Tensor:
    """Show about `count` views, each turned and also mirrored, since the side is the hard part to learn."""
    each = -(-2 * count // len(POSES))
    batch = views.batch(each * len(POSES) // 2, (2 * shape[0], 2 * shape[1]), seed)
    upright = functional.avg_pool2d(batch.pixels, 2).split(each) * 2
    pixels = [
        (part.flip(-1) if pose.mirrored else part).rot90(pose.quarter_turns, (-2, -1))
        for pose, part in zip(POSES, upright, strict=True)
    ]
    # A symmetric slice does not show which side is which, and the network should say so.
    own = torch.eye(len(POSES), device=batch.pixels.device)
    mirrored = torch.stack([own[POSES.index(Pose(True, 0).then(pose))] for pose in POSES])
    targets = (
        own[:, None].lerp(mirrored[:, None], batch.symmetric.repeat(2).view(len(POSES), each, 1) / 2).flatten(0, 1)
    )
    return functional.cross_entropy(_run(network, torch.cat(pixels)), targets, label_smoothing=0.02)


def spread_labels(teacher: nn.Module, slices: Sequence[LabelledSlice], spec: OrganSpec) -> Iterator[LabelledSlice]:
    """Give unlabelled pixels the teacher's class where it is sure, both on the slice and on a blurred copy.

    A class that cannot lie at the slice's body level is not adopted, and counts from then on as known to be absent.
    """
    guesses = _guesses(teacher, [labelled for labelled in slices if not labelled.covered[0]], spec.shape)
    for labelled in slices:
        if labelled.covered[0]:
            yield labelled
            continue
        (left, top, right, bottom), (guessed, peaks) = labelled.box, next(guesses)
        guess = np.asarray(Image.fromarray(guessed).resize((right - left, bottom - top), Image.Resampling.NEAREST))
        peaks = np.where(labelled.covered, np.isin(np.arange(len(peaks)), labelled.targets), 0.9 * peaks)
        level = body_level(dict(zip(spec.classes, peaks[1:], strict=True)))
        covered = labelled.covered | [False, *(bool(level and level.excludes(name)) for name in spec.classes)]
        targets = labelled.targets.copy()
        inside = targets[top:bottom, left:right]
        adopted = (inside == UNLABELLED) & np.isin(guess, [0, *np.flatnonzero(~covered)])
        inside[adopted] = guess[adopted]
        yield replace(labelled, targets=targets, absent=covered & ~labelled.covered)


def _guesses(
    teacher: nn.Module, slices: Sequence[LabelledSlice], shape: tuple[int, int]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each slice's body, yield the teacher's classes, `UNLABELLED` where it is unsure, and each class's peak."""
    device = best_device()
    teacher.to(device)
    for first in range(0, len(slices), GUESSED_TOGETHER):
        boxed = [(labelled.grey, *labelled.box) for labelled in slices[first : first + GUESSED_TOGETHER]]
        sharp = np.stack([stretched(grey[top:bottom, left:right], *shape) for grey, left, top, right, bottom in boxed])
        both = torch.from_numpy(np.concatenate([sharp, ndimage.gaussian_filter(sharp, (0, 1.1, 1.1))])[:, None])
        with torch.no_grad():
            probabilities = _run(teacher, both.to(device)).softmax(dim=1).unflatten(0, (2, -1)).mean(dim=0)
        sureness, guess = functional.interpolate(probabilities, shape, mode="bilinear").max(dim=1)
        guess = guess.masked_fill(sureness < SURE, UNLABELLED).to(torch.uint8)
        yield from zip(guess.cpu().numpy(), probabilities.amax(dim=(2, 3)).cpu().numpy(), strict=True)


def _run(network: nn.Module, pixels: torch.Tensor) -> torch.Tensor:
    with reduced_precision(pixels.device):
        return network(pixels.contiguous(memory_format=torch.channels_last)).float()
