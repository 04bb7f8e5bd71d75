"""Tuning DINOv2 on labelled pictures, then teaching a small convolutional encoder to give the same tokens."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from dxgraph.tools.networks.specs import OWN_PATCH, ClassifierSpec
from dxgraph.tools.networks.window import cut, standardise
from dxgraph.training import augment
from dxgraph.training.encoder import BLOCKS, PATCH, WIDTH, Encoder
from dxgraph.training.heads import SPOT_SHARE, balanced_weights
from dxgraph.training.labelled_views import UNLABELLED, Framed, moved
from dxgraph.training.loop import Schedule, best_device, checkpoint_path, fit, reduced_precision
from dxgraph.training.unet import SmallEncoder
from dxgraph.training.views import random_grid, sample

TEACHER_SHARE, TEACHER_RATE = 0.3, 3e-5
# The head starts from nothing, so it must move faster than the teacher's small rate lets it.
HEAD_GAIN = 20.0
LABEL_SMOOTHING = 0.1
SPOT_WEIGHT = 10.0

Batch = Sequence[np.ndarray]  # standardised pixels, lesion masks, labels


class TokenClassifier(nn.Module):
    """An encoder with a linear head on each patch's token."""

    def __init__(self, encoder: nn.Module, classes: int, has_spots: bool) -> None:
        super().__init__()
        self.encoder, self.head, self.has_spots = encoder, nn.Linear(WIDTH, classes), has_spots
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)
        if has_spots:
            nn.init.constant_(self.head.bias[1:], -5 / HEAD_GAIN)

    def forward(self, pixels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the patches' tokens and their logits."""
        if isinstance(self.encoder, Encoder):  # so that its patches are the small encoder's
            pixels = functional.interpolate(pixels, pixels.shape[-1] // OWN_PATCH * PATCH, mode="bilinear")
        with reduced_precision(pixels.device):
            tokens = self.encoder(pixels.contiguous(memory_format=torch.channels_last))[:, 0, 1:].float()
        return tokens, HEAD_GAIN * self.head(tokens)

    def pooled(self, logits: torch.Tensor) -> torch.Tensor:
        """Turn the patches' logits into the picture's, as `Head.logits` does."""
        if not self.has_spots:
            return logits.mean(dim=1)
        return functional.pad((logits[..., 1:] - logits[..., :1]).logsumexp(dim=1), (1, 0))


@dataclass(frozen=True)
class Distiller:
    spec: ClassifierSpec
    schedule: Schedule
    batch: int
    out: Path
    recipe: str
    encoder_file: str | None

    def train(self, pictures: Sequence[Framed], name: str) -> TokenClassifier:
        """Train the teacher on the labelled pictures, and the student on all. `name` is that of the checkpoints."""
        is_labelled = np.array([picture.label != UNLABELLED for picture in pictures])
        balanced = np.zeros(len(pictures))
        balanced[is_labelled] = balanced_weights([picture for picture in pictures if picture.label != UNLABELLED])
        balanced /= balanced.sum()
        classes, has_spots = len(self.spec.classes), self.spec.pooling == "spots"

        torch.manual_seed(self.schedule.seed)
        steps = math.ceil(self.schedule.steps * TEACHER_SHARE)
        teacher = fit(
            TokenClassifier(Encoder((BLOCKS,)).requires_grad_(), classes, has_spots),
            lambda rng: self._draw(pictures, balanced, rng),
            _label_loss,
            replace(self.schedule, steps=steps, learning_rate=TEACHER_RATE, fine_tuning=True),
            checkpoint_path(self.out, f"{name}-teacher"),
            self.recipe,
            clip=1.0,
        ).to(best_device())

        student = TokenClassifier(SmallEncoder(WIDTH, self.encoder_file), classes, has_spots)
        student.head = copy.deepcopy(teacher.head).requires_grad_(False)
        return fit(
            student,
            lambda rng: self._draw(pictures, (balanced + 1 / len(pictures)) / 2, rng),
            lambda network, drawn, device: _imitation_loss(network, teacher, torch.as_tensor(drawn[0]).to(device)),
            self.schedule,
            checkpoint_path(self.out, name),
            self.recipe,
            clip=1.0,
        )

    def _draw(self, pictures: Sequence[Framed], shares: np.ndarray, rng: np.random.Generator) -> Batch:
        drawn = [pictures[index] for index in rng.choice(len(pictures), self.batch, p=shares)]
        pixels, lesions = (
            np.stack(part) for part in zip(*(self._view(picture, rng) for picture in drawn), strict=True)
        )
        return pixels, lesions, np.array([picture.label for picture in drawn])

    def _view(self, picture: Framed, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        size, margin = self.spec.size, self.spec.crop_margin
        grid = random_grid(size, rng, upright=False, stretch=0.03)
        images = [picture.image, *([picture.lesion] if picture.lesion else [])]
        bands, inside = sample(images, moved(picture.window, self.spec, rng), grid)
        if margin and rng.random() < 0.3:
            inside &= augment.tight_crop(size, 1.1 / margin, rng)
        pixels = bands[:3].round().astype(np.uint8).transpose(1, 2, 0)
        if rng.random() < 0.9:
            pixels = augment.degrade(augment.recolour(pixels, rng), rng)
        lesion = bands[3] * inside / 255 if picture.lesion else np.zeros_like(bands[0])
        by_patch = lesion.reshape(-1, OWN_PATCH, size // OWN_PATCH, OWN_PATCH).mean(axis=(1, 3))
        return standardise(pixels, inside), by_patch.ravel()


def _label_loss(network: TokenClassifier, drawn: Batch, device: torch.device) -> torch.Tensor:
    pixels, lesions, labels = (torch.as_tensor(part).to(device) for part in drawn)
    _, logits = network(pixels)
    if not network.has_spots:
        return functional.cross_entropy(network.pooled(logits), labels, label_smoothing=LABEL_SMOOTHING)
    shown = (lesions.amax(dim=1) > SPOT_SHARE / 3).long()  # a lesion may lie outside the view
    spots = (lesions / SPOT_SHARE).clamp(max=1)
    by_patch = functional.binary_cross_entropy_with_logits(logits[..., 1] - logits[..., 0], spots)
    return SPOT_WEIGHT * by_patch + functional.cross_entropy(
        network.pooled(logits), shown, label_smoothing=LABEL_SMOOTHING
    )


def _imitation_loss(student: TokenClassifier, teacher: TokenClassifier, pixels: torch.Tensor) -> torch.Tensor:
    # Blends of two views are new pictures at no cost, and the teacher labels them too.
    share = torch.rand(len(pixels), 1, 1, 1, device=pixels.device) / 2
    pixels = torch.cat([pixels, torch.lerp(pixels, pixels.roll(1, 0), share).flip(-1)])
    with torch.no_grad():
        taught_tokens, taught = teacher(pixels)
    tokens, logits = student(pixels)
    verdicts = functional.smooth_l1_loss(student.pooled(logits), teacher.pooled(taught))
    return 2 * functional.mse_loss(tokens, taught_tokens) + verdicts


@torch.no_grad()
def unseen_logits(network: TokenClassifier, pictures: Sequence[Framed], size: int) -> np.ndarray:
    """Score pictures as they are, on the training device."""
    network, logits = network.to(device := best_device()), []
    for first in range(0, len(pictures), 64):
        pixels = [standardise(*cut(picture.image, picture.window, size)) for picture in pictures[first : first + 64]]
        logits.append(network.pooled(network(torch.from_numpy(np.stack(pixels)).to(device))[1]).cpu().numpy())
    return np.concatenate(logits)
