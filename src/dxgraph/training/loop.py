"""The optimisation loop: a schedule, averaged weights, progress, curves, and checkpoints that survive a kill."""

import copy
import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import nn
from torch.optim.swa_utils import get_ema_multi_avg_fn
from torch.utils.data import DataLoader, Dataset

from dxgraph.core.errors import DxgraphError, InputError
from dxgraph.core.progress import progress
from dxgraph.training.cards import CHECKPOINT_FOLDER
from dxgraph.training.figures import write_losses

CHECKPOINT_FORMAT = "1"
CHECKPOINT_EVERY, MOST_CHECKPOINTS = 50, 40
LEAST_FINE_TUNING_WARM_UP = 15

Drawn = TypeVar("Drawn")
HeldOutLoss = Callable[[nn.Module, torch.device], float]


@dataclass(frozen=True)
class Schedule:
    steps: int
    seed: int = 0
    learning_rate: float = 2e-3
    # Adam's first steps move every weight by the full rate, which wrecks a network that is already trained.
    fine_tuning: bool = field(default=False, repr=False)
    # Processes that draw batches while a GPU trains. 0 means one a core.
    workers: int = field(default=1, repr=False)

    def rate(self, step: int) -> float:
        warm_up = min(1.0, (step + 1) / max(LEAST_FINE_TUNING_WARM_UP if self.fine_tuning else 1, 0.04 * self.steps))
        return self.learning_rate * warm_up * (0.01 + 0.99 * (1 + math.cos(math.pi * step / self.steps)) / 2)


@dataclass
class _History:
    losses: list[float] = field(default_factory=list)
    held_out: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class _Batches(Dataset[Drawn]):
    """Each step's batch is seeded by the step, so it is the same in a resumed run and in any worker."""

    draw: Callable[[np.random.Generator], Drawn]
    seed: int

    def __getitem__(self, step: int) -> Drawn:
        return self.draw(np.random.default_rng([self.seed, step]))


def draw_batches(
    draw: Callable[[np.random.Generator], Drawn], seed: int, steps: range, workers: int
) -> Iterable[Drawn]:
    """Yield the steps' batches, drawn ahead by forked processes if there are any. Their arrays arrive as tensors."""
    batches: _Batches[Drawn] = _Batches(draw, seed)
    if not workers:
        return map(batches.__getitem__, steps)
    return DataLoader(batches, batch_size=None, sampler=steps, num_workers=workers, multiprocessing_context="fork")


def checkpoint_path(out: Path, name: str) -> Path:
    return (out / CHECKPOINT_FOLDER / name).with_suffix(".safetensors")


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def frozen_type(device: torch.device) -> torch.dtype:
    """Choose bfloat16 where the hardware has it, which makes a transformer two to three times faster."""
    on_cpu = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    native = torch.cuda.is_bf16_supported(including_emulation=False) if device.type == "cuda" else on_cpu()
    return torch.bfloat16 if native else torch.float32


def reduced_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=frozen_type(device) == torch.bfloat16)


@contextmanager
def _without_denormals() -> Iterator[None]:
    """Decayed weights otherwise slow a CPU several times over. The setting would also change NumPy's results."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def fit(
    network: nn.Module,
    draw: Callable[[np.random.Generator], Drawn],
    loss: Callable[[nn.Module, Drawn, torch.device], torch.Tensor],
    schedule: Schedule,
    checkpoint: Path,
    recipe: str,
    *,
    held_out_loss: HeldOutLoss | None = None,
    clip: float | None = None,
) -> nn.Module:
    """Train, carrying on from `checkpoint` if it was written for the same `recipe`. Returns the averaged weights.

    Frozen parameters are neither copied nor saved. `clip` bounds the gradient's norm.
    """
    device = best_device()
    network.to(device, memory_format=torch.channels_last).train()
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    frozen = {id(weight): weight for weight in network.parameters() if not weight.requires_grad}
    average = copy.deepcopy(network, frozen).eval()
    optimiser = torch.optim.AdamW(trained, weight_decay=0.02, fused=True)
    history = _restore(checkpoint, recipe, network, average, optimiser) if checkpoint.exists() else _History()
    kept, current = (
        [value for value in _changing(part).values() if value.is_floating_point()] for part in (average, network)
    )
    steps, every = range(len(history.losses), schedule.steps), max(CHECKPOINT_EVERY, schedule.steps // MOST_CHECKPOINTS)
    # Without a GPU the network needs every core itself, and only Linux forks safely.
    workers = (schedule.workers or os.cpu_count() or 1) if device.type == "cuda" and sys.platform == "linux" else 0
    out = checkpoint.parent.parent if checkpoint.parent.name == CHECKPOINT_FOLDER else checkpoint.parent
    with progress(f"Training {checkpoint.stem}", schedule.steps, unit="steps", done=len(history.losses)) as advance:
        for step, batch in zip(steps, draw_batches(draw, schedule.seed, steps, workers), strict=True):
            for group in optimiser.param_groups:
                group["lr"] = schedule.rate(step)
            torch.manual_seed(hash((schedule.seed, step)))  # a resumed run drops out what an unbroken one would
            value = loss(network, batch, device)
            optimiser.zero_grad()
            value.backward()
            if clip:
                nn.utils.clip_grad_norm_(trained, clip)
            optimiser.step()
            get_ema_multi_avg_fn(1 - max(0.01, 9 / (step + 9)))(kept, current, step)
            history.losses.append(round(value.item(), 4))
            if not math.isfinite(history.losses[-1]):
                raise DxgraphError(f"Training diverged at step {step + 1}, so no model was written.")
            if (step + 1) % every == 0 or step + 1 == schedule.steps:
                if held_out_loss:
                    with torch.no_grad():
                        history.held_out[step + 1] = round(held_out_loss(average, device), 4)
                _save(checkpoint, recipe, history, network, average, optimiser)
                write_losses(out, checkpoint.stem, history.losses, history.held_out)
            advance(1)
    return average.cpu()


def _changing(network: nn.Module) -> dict[str, torch.Tensor]:
    return {
        name: value.detach()
        for name, value in network.state_dict(keep_vars=True).items()
        if value.requires_grad or not isinstance(value, nn.Parameter)
    }


def _save(
    path: Path, recipe: str, history: _History, network: nn.Module, average: nn.Module, optimiser: torch.optim.AdamW
) -> None:
    parts = {"network": _changing(network), "average": _changing(average)}
    parts |= {f"optimiser{index}": state for index, state in optimiser.state_dict()["state"].items()}
    tensors = {f"{part}/{name}": value.cpu().contiguous() for part in parts for name, value in parts[part].items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    curves = {"losses": json.dumps(history.losses), "held_out": json.dumps(list(history.held_out.items()))}
    save_file(tensors, partial, {"format": CHECKPOINT_FORMAT, "recipe": recipe} | curves)
    partial.replace(path)


def _restore(path: Path, recipe: str, network: nn.Module, average: nn.Module, optimiser: torch.optim.AdamW) -> _History:
    parts: dict[str, dict[str, torch.Tensor]] = {}
    try:
        with safe_open(path, "pt") as stored:
            metadata = stored.metadata() or {}
            for key in stored.keys():  # noqa: SIM118 - not a dict
                part, _, name = key.partition("/")
                parts.setdefault(part, {})[name] = stored.get_tensor(key)
    except SafetensorError as error:
        raise InputError(f"{path}: not a readable checkpoint ({error}). Delete it to start again.") from error
    if (metadata.get("format"), metadata.get("recipe")) != (CHECKPOINT_FORMAT, recipe):
        raise InputError(f"{path} belongs to a run with other data or options. Use another --out, or delete it.")
    network.load_state_dict(network.state_dict() | parts.pop("network"))
    average.load_state_dict(average.state_dict() | parts.pop("average"))
    parameters = optimiser.param_groups[0]["params"]
    # The fused optimiser needs its moments laid out in memory as the weights are.
    state = {
        index: {
            name: torch.empty_like(weight).copy_(value) if value.ndim else value
            for name, value in parts[f"optimiser{index}"].items()
        }
        for index, weight in enumerate(parameters)
        if f"optimiser{index}" in parts
    }
    optimiser.load_state_dict({"state": state, "param_groups": optimiser.state_dict()["param_groups"]})
    return _History(json.loads(metadata["losses"]), dict(json.loads(metadata.get("held_out", "[]"))))
