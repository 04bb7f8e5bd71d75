"""`dxgraph train segmenter`: from a manifest of scans and masks to a model folder."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from dxgraph.core.errors import InputError
from dxgraph.core.settings import Settings
from dxgraph.tools.networks.classifier import Encoder
from dxgraph.tools.networks.library import ModelLibrary, read_spec
from dxgraph.tools.networks.segmenter import Segmenter
from dxgraph.tools.networks.specs import LOCATOR_FILE, WEIGHTS_FILE, SegmenterSpec
from dxgraph.training.cards import claim_folder
from dxgraph.training.export import export_segmenter
from dxgraph.training.loop import Schedule, checkpoint_path, reduced_precision
from dxgraph.training.quantisation import CALIBRATION_PICTURES
from dxgraph.training.segmenter_card import describe
from dxgraph.training.segmenter_data import Material, OutlineOptions, gather
from dxgraph.training.segmenter_fit import BATCH, Batch, encode_stock, fit_regions, held_out_batch
from dxgraph.training.unet import ENCODER, TokenDecoder, UNet, fetch_encoder
from dxgraph.training.views import Views
from dxgraph.training.warm_start import FINE_TUNING_RATE, load_exported

LEARNING_RATE = 1.5e-3
# Finding a structure roughly takes far less training than outlining it.
LOCATOR_SHARE = 0.25
VIEWS_EACH = 10


@dataclass(frozen=True)
class SegmenterOptions(OutlineOptions):
    encoder: str | None = None
    batch: int = BATCH


def train_segmenter(manifest: Path, out: Path, options: SegmenterOptions, settings: Settings) -> None:
    material = gather(manifest, out, options, settings, usual_size=224 if options.encoder else 128)
    if material.start and material.spec.sam:
        raise InputError(f"{options.start} is a trained SAM. Fine-tune it with `dxgraph train sam`.")
    spec = (material := material.changed(sam=None)).spec
    encoder = ModelLibrary(settings).encoder(spec.encoder) if spec.encoder else None
    if encoder and (spec.crop_margin or spec.size % encoder.spec.patch):
        raise InputError(f"With --encoder there is no --crop, and --size is a multiple of {8 * encoder.spec.patch}.")
    claim_folder(out, spec.kind)

    if spec.crop_margin:
        train_locator(material, out, options, settings, options.batch)
    schedule = Schedule(options.steps, options.seed, LEARNING_RATE, workers=settings.threads)
    if encoder:
        _train_decoder(material, encoder, schedule, out / WEIGHTS_FILE, options.batch)
        design = f"A small decoder on the frozen `{spec.encoder}`"
    else:
        _train_unet(material, schedule, out / WEIGHTS_FILE, settings.offline, options.batch)
        design = f"A U-Net on the first three stages of `timm/{ENCODER}` (Apache-2.0)"
    describe(out, Segmenter(out, spec, settings.threads, encoder), material, options, design, options.batch)


def train_locator(
    material: Material, out: Path, options: OutlineOptions, settings: Settings, batch: int = BATCH
) -> None:
    steps = max(1, round(options.steps * LOCATOR_SHARE))
    schedule = Schedule(steps, options.seed, LEARNING_RATE, workers=settings.threads)
    _train_unet(material, schedule, out / LOCATOR_FILE, settings.offline, batch)


def _train_unet(material: Material, schedule: Schedule, file: Path, offline: bool, batch: int) -> None:
    locating = file.name == LOCATOR_FILE
    views = Views(material.learnt, material.spec, locating=locating)
    sample, earlier = views.batch(CALIBRATION_PICTURES, np.random.default_rng(0))[0], _earlier(material, file)
    is_new = not earlier and not checkpoint_path(file.parent, file.name).exists()
    torch.manual_seed(schedule.seed)
    network = UNet(material.spec.channels, len(views.regions), fetch_encoder(offline) if is_new else None)
    if earlier:
        schedule = _start_from(earlier, network, sample, material, schedule)
    held_out = held_out_batch(material, locating=locating)
    network = fit_regions(network, views.batch, held_out, material, schedule, file, forward=_run_quickly, batch=batch)
    export_segmenter(network, sample, file, fine_tuned=bool(earlier))


def _run_quickly(network: nn.Module, pixels: torch.Tensor) -> torch.Tensor:
    with reduced_precision(pixels.device):
        return network(pixels).float()


def _train_decoder(material: Material, encoder: Encoder, schedule: Schedule, file: Path, batch: int) -> None:
    wanted = min(VIEWS_EACH * len(material.learnt), schedule.steps * batch)
    stock = encode_stock(material, encoder.grid, wanted, schedule.seed)

    def draw(size: int, rng: np.random.Generator) -> Batch:
        tokens, targets, known = stock(size, rng)
        flip = () if material.spec.upright else tuple(axis for axis in (2, 3) if rng.random() < 0.5)
        return np.flip(tokens, flip).copy(), np.flip(targets, flip).copy(), known

    sample = draw(BATCH, np.random.default_rng(0))[0]
    torch.manual_seed(schedule.seed)
    network = TokenDecoder(sample.shape[1], len(material.spec.regions), encoder.spec.patch)
    if earlier := _earlier(material, file):
        schedule = _start_from(earlier, network, sample, material, schedule)
    if held_out := held_out_batch(material):
        held_out = encoder.grid(held_out[0]), *held_out[1:]
    network = fit_regions(network, draw, held_out, material, schedule, file, batch=batch)
    export_segmenter(network, sample, file, fine_tuned=bool(earlier))


def _earlier(material: Material, file: Path) -> Path | None:
    """The network to fine-tune. A model that had no locator has none to start from."""
    if not material.start or (file.name == LOCATOR_FILE and not (material.start.folder / LOCATOR_FILE).exists()):
        return None
    return material.start.folder / file.name


def _start_from(file: Path, network: nn.Module, sample: np.ndarray, material: Material, schedule: Schedule) -> Schedule:
    """A region starts from the earlier model's of the same name, or else of the same labels."""
    known = read_spec(file.parent, SegmenterSpec).regions
    places = {key: index for index, pair in enumerate(known.items()) for key in pair}
    outputs = [places.get(name, places.get(labels)) for name, labels in material.spec.regions.items()]
    load_exported(network, file, sample, [0] if file.name == LOCATOR_FILE else outputs)
    return replace(schedule, learning_rate=FINE_TUNING_RATE, fine_tuning=True)
