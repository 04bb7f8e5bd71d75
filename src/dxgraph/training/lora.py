"""`dxgraph train lora`: low-rank adapters for a language or vision model, from conversations."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save

from dxgraph.core.errors import InputError
from dxgraph.core.files import file_digest, write_atomically
from dxgraph.core.hub import loading
from dxgraph.core.settings import Settings
from dxgraph.tools.networks.library import read_spec
from dxgraph.tools.networks.specs import ModelSpec
from dxgraph.training.cards import cell, claim_folder, show_mean, write_description
from dxgraph.training.chat_model import ChatModel
from dxgraph.training.conversations import Conversation, conversation_of, images_of
from dxgraph.training.figures import REPORT_FOLDER
from dxgraph.training.loop import Schedule, best_device, checkpoint_path, fit
from dxgraph.training.options import TrainingOptions
from dxgraph.training.splits import split_manifest
from dxgraph.training.starts import find_start

TEXT_BASE, VISION_BASE = "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolVLM-256M-Instruct"
ADAPTER_FILE = "adapter_model.safetensors"
RANK = 16
# The rate falls with the model's width, from 1e-3 at the smallest SmolLM2's.
RATE_BY_WIDTH = 0.576
FOR_THE_CURVE, MOST_MEASURED, SAMPLES = 4, 100, 2


class LoraSpec(ModelSpec):
    kind: Literal["lora"] = "lora"
    base: str
    rank: int


@dataclass(frozen=True)
class LoraOptions(TrainingOptions):
    steps: int = 300
    base: str | None = None
    rank: int | None = None
    batch: int = 2


def train_lora(manifest: Path, out: Path, options: LoraOptions, settings: Settings) -> None:
    start, split = find_start(options.start, out, settings), split_manifest(manifest, options, files=images_of)
    learnt, held_out = ([conversation_of(row) for row in rows] for rows in (split.learnt, split.held_out))
    if not learnt:
        raise InputError(f"{manifest}: it holds no conversation.")
    if start and (options.base or options.rank):
        raise InputError("With --from, the base and the rank are those of that model.")
    base = options.base or (VISION_BASE if any(conversation.images for conversation in learnt) else TEXT_BASE)
    spec = LoraSpec(base=str(Path(base).resolve()) if Path(base).exists() else base, rank=options.rank or RANK)
    spec = read_spec(start.folder, LoraSpec) if start else spec
    chat = ChatModel(spec.base, settings)
    for conversation in learnt + held_out:
        chat.check(conversation, manifest)
    torch.manual_seed(options.seed)
    if start:
        with loading(start.name, "tune"):
            network = PeftModel.from_pretrained(chat.network, start.folder, is_trainable=True)
    else:
        config = LoraConfig(r=spec.rank, lora_alpha=2 * spec.rank, target_modules=chat.language_layers())
        network = get_peft_model(chat.network, config)
    claim_folder(out, spec.kind)

    held_out = held_out[:MOST_MEASURED]
    before = chat.losses(network, held_out)
    tuned = _fit(network, chat, learnt, held_out, options, out, f"{spec} {start and start.digest}").to(best_device())
    config = tuned.peft_config["default"]
    config.base_model_name_or_path, config.inference_mode = spec.base, True
    config.save_pretrained(out)
    weights = get_peft_model_state_dict(tuned, save_embedding_layers=False)
    write_atomically(out / ADAPTER_FILE, save({name: tensor.cpu().contiguous() for name, tensor in weights.items()}))

    card = [
        "## Training",
        "",
        f"LoRA of rank {spec.rank} on the language layers of {cell(Path(spec.base).name)}, whose terms also apply.",
        f"{options.steps} steps of {options.batch} conversations, seed {options.seed}, on {len(learnt)} conversations "
        f"({len({conversation.patient for conversation in learnt})} patients). "
        "A language model can repeat what it was trained on.",
        *([start.credit()] if start else []),
        "",
        *_measured(held_out, before, chat.losses(tuned, held_out)),
    ]
    if samples := [
        f"{conversation.id}\nReference: {conversation.messages[-1].content}\n"
        f"Model:     {chat.reply(tuned, conversation)}\n"
        for conversation in held_out[:SAMPLES]
    ]:
        write_atomically(out / REPORT_FOLDER / "samples.txt", "\n".join(samples))
    write_description(out, spec, card)


def _fit(
    network: Any,
    chat: ChatModel,
    learnt: Sequence[Conversation],
    held_out: Sequence[Conversation],
    options: LoraOptions,
    out: Path,
    described: str,
) -> Any:
    rate = min(1e-3, RATE_BY_WIDTH / chat.width)
    schedule = Schedule(options.steps, options.seed, rate, fine_tuning=bool(options.start))
    contents = [
        (conversation.messages, [file_digest(Path(path)) for path in conversation.images]) for conversation in learnt
    ]
    recipe = hashlib.sha256(f"{described} {schedule} {options.batch} {contents}".encode()).hexdigest()

    def draw(rng: np.random.Generator) -> np.ndarray:
        return rng.choice(len(learnt), options.batch, replace=options.batch > len(learnt))

    def loss(network: Any, drawn: np.ndarray, device: torch.device) -> torch.Tensor:
        return torch.stack([chat.loss(network, learnt[index]) for index in drawn]).mean()

    def held_out_loss(network: Any, device: torch.device) -> float:
        return float(np.mean(chat.losses(network, held_out[:FOR_THE_CURVE])))

    checkpoint = checkpoint_path(out, "model")
    measure = held_out_loss if held_out else None
    return fit(network, draw, loss, schedule, checkpoint, recipe, held_out_loss=measure, clip=1)


def _measured(held_out: Sequence[Conversation], before: Sequence[float], after: Sequence[float]) -> list[str]:
    if not held_out:
        return ["No patient was held out, so nothing was measured."]
    patients = [conversation.patient for conversation in held_out]
    return [
        "Loss for each token of the answer, on the patients held out of training, with 95% intervals by patient:",
        "",
        "| Conversations | Loss | Before tuning |",
        "| --- | --- | --- |",
        f"| {len(held_out)} | {show_mean(after, patients)} | {show_mean(before, patients)} |",
    ]
