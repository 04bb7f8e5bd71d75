"""Fitting a segmentation network to views of examples, whatever its design."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from dxgraph.core.progress import progress
from dxgraph.training.loop import Schedule, checkpoint_path, fit
from dxgraph.training.segmenter_data import Material
from dxgraph.training.views import Views

BATCH = 8
HELD_OUT_VIEWS = 16
# Encoding is the costly part, so a fixed stock of views is encoded once. Its size bounds the memory used.
MOST_VIEWS, MOST_BYTES = 6000, 4 * 2**30

Batch = Sequence[np.ndarray]  # inputs, targets, and which regions each example has labels for
Draw = Callable[[int, np.random.Generator], Batch]
Forward = Callable[[nn.Module, torch.Tensor], torch.Tensor]


def region_loss(
    logits: torch.Tensor, targets: torch.Tensor, known: torch.Tensor, *, pooled: bool = False
) -> torch.Tensor:
    """Compute cross-entropy plus Dice, over the regions that each example has labels for.

    `pooled` takes Dice over the whole batch, as over a volume, so a false slice costs as much as a missed one.
    """
    entropy = functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").mean(dim=(2, 3))
    probabilities = logits.sigmoid()
    overlap, total = (probabilities * targets).sum(dim=(2, 3)), (probabilities + targets).sum(dim=(2, 3))
    if pooled:
        dice = 1 - (2 * (overlap * known).sum(dim=0) + 1) / ((total * known).sum(dim=0) + 1)
    else:
        # Dice on an empty target only rewards predicting nothing, which costs small structures.
        dice = (1 - (2 * overlap + 1) / (total + 1)) * (targets.sum(dim=(2, 3)) > 1)
    return ((3 * entropy + dice) * known).sum() / known.sum().clamp(min=1)


def held_out_batch(material: Material, *, locating: bool = False, count: int = HELD_OUT_VIEWS) -> Batch | None:
    """Draw the same augmented views each time, so that the curve compares with that of training."""
    wanted = list(material.spec.regions)[: 1 if locating else None]
    examples = [example for example in material.held_out if example.outlines.keys() & wanted]
    if not examples:
        return None
    return Views(examples, material.spec, locating=locating).batch(
        min(count, 4 * len(examples)), np.random.default_rng(0)
    )


def encode_stock(
    material: Material, encode: Callable[[np.ndarray], np.ndarray], wanted: int, seed: int, together: int = 1
) -> Draw:
    """Draws from up to `wanted` views, each encoded once."""
    views, count = Views(material.learnt, material.spec, locating=False), min(wanted, MOST_VIEWS)
    stock: list[tuple[np.ndarray, ...]] = []
    with progress("Encoding views", count, unit="views") as advance:
        for first in range(0, count, together):
            pixels, targets, known = views.batch(min(together, count - first), np.random.default_rng([seed, 1, first]))
            stock += zip(encode(pixels).astype(np.float16), targets.astype(np.float16), known, strict=True)
            advance(len(pixels))
            if len(stock) * sum(part.nbytes for part in stock[0]) > MOST_BYTES:
                break

    def draw(size: int, rng: np.random.Generator) -> Batch:
        drawn = [stock[index] for index in rng.integers(len(stock), size=size)]
        return [np.stack(part).astype(np.float32) for part in zip(*drawn, strict=True)]

    return draw


def fit_regions(
    network: nn.Module,
    draw: Draw,
    held_out: Batch | None,
    material: Material,
    schedule: Schedule,
    file: Path,
    *,
    forward: Forward = lambda network, inputs: network(inputs),
    batch: int = BATCH,
    clip: float | None = None,
) -> nn.Module:
    """Train a segmenter. `file` is where the weights will go, and names the checkpoint and the curves."""

    def loss(network: nn.Module, drawn: Batch, device: torch.device) -> torch.Tensor:
        inputs, targets, known = (torch.as_tensor(part).to(device) for part in drawn)
        logits = forward(network, inputs.contiguous(memory_format=torch.channels_last))
        return region_loss(logits, targets, known, pooled=bool(material.spec.context_mm))

    return fit(
        network,
        lambda rng: draw(batch, rng),
        loss,
        schedule,
        checkpoint_path(file.parent, file.name),
        material.recipe(schedule),
        held_out_loss=(lambda network, device: loss(network, held_out, device).item()) if held_out else None,
        clip=clip,
    )
