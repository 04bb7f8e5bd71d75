"""`dxgraph train`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from dxgraph.cli.options import Json, Offline, Weights, parse_pairs, print_json
from dxgraph.core.errors import InputError

Kind = Literal["segmenter", "classifier", "detector", "organs", "sam", "lora"]
OUTLINES, CLASSIFIER, SAM, LORA = "Segmenter and SAM", "Classifier", "SAM", "LoRA"


def _for(panel: str, about: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=about, rich_help_panel=panel, **more)


def command(
    kind: Annotated[Kind, typer.Argument(help="What to train.")],
    manifest: Annotated[Path, typer.Argument(help="Scans with `ref_mask` or `ref_label`; for lora, chat JSON Lines.")],
    out: Annotated[Path, typer.Option(help="The model folder to write.")],
    steps: Annotated[int | None, typer.Option(min=1, help="Optimiser steps.")] = None,
    batch: Annotated[int | None, typer.Option(min=1, help="Examples a step: 8 for a U-Net, 2 for lora.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**32 - 1, help="For weights, views and folds.")] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="NAME|FOLDER", help="Fine-tune this model, such as disc-cup.")
    ] = None,
    rate: Annotated[float | None, typer.Option(min=1e-6, max=0.1, help="The learning rate at its peak.")] = None,
    holdout: Annotated[float | None, typer.Option(min=0, max=0.5, help="Share of patients kept to measure on.")] = None,
    validation: Annotated[Path | None, typer.Option(help="A manifest of other patients to measure on.")] = None,
    column: Annotated[str | None, typer.Option("--input", help="The column of images, if there are several.")] = None,
    modality: Annotated[str | None, typer.Option(help="What the images are: fundus, echo, echo3d, mri...")] = None,
    size: Annotated[int | None, typer.Option(help="Side of the network's input, in pixels.")] = None,
    teacher: Annotated[
        str | None, typer.Option(help="For a CT detector: learn from this segmenter, such as ct-organs.")
    ] = None,
    base: Annotated[str | None, typer.Option(help="For sam and lora: the frozen model, a hub id or a path.")] = None,
    regions: Annotated[
        list[str] | None, _for(OUTLINES, "Labels to learn together.", "--region", metavar="NAME=1,2")
    ] = None,
    crop_margin: Annotated[
        float | None, _for(OUTLINES, "Locate first, then crop to this many widths.", "--crop")
    ] = None,
    field_mm: Annotated[float | None, _for(OUTLINES, "Always look at a square of this many millimetres.")] = None,
    context_mm: Annotated[
        float | None, _for(OUTLINES, "Show each slice with its neighbours this many millimetres away.")
    ] = None,
    paired: Annotated[bool | None, _for(OUTLINES, "Show each image with its other phase.", "--paired")] = None,
    upright: Annotated[bool | None, _for(OUTLINES, "Images always stand the same way up.", "--upright")] = None,
    encoder: Annotated[str | None, _for(OUTLINES, "Train only a decoder on this model: image-encoder.")] = None,
    decoder_only: Annotated[bool | None, _for(SAM, "No adapters, so embeddings are cached.", "--decoder-only")] = None,
    sam_size: Annotated[int | None, _for(SAM, "Side of SAM's input, up to its own 1024. The default is 224.")] = None,
    label: Annotated[str | None, _for(CLASSIFIER, "The `ref_*` column to learn.")] = None,
    around: Annotated[str | None, _for(CLASSIFIER, "Look at what this segmenter finds, such as disc-cup.")] = None,
    pooling: Annotated[str | None, _for(CLASSIFIER, "whole, structure, sectors or surround.")] = None,
    blur: Annotated[float | None, _for(CLASSIFIER, "Smooth the encoder's input by this many pixels.", min=0)] = None,
    spots: Annotated[str | None, _for(CLASSIFIER, "A column of masks that show where the sign is.")] = None,
    views: Annotated[int | None, _for(CLASSIFIER, "Augmented views of each picture.", min=1)] = None,
    rank: Annotated[int | None, _for(LORA, "The rank of the adapters. The default is 16.", min=1, max=512)] = None,
    weights: Weights = None,
    offline: Offline = None,
    as_json: Json = False,
) -> None:
    """Train a model on your own data. After a stop, the same command carries on."""
    given = {name: value for name, value in locals().items() if value is not None}
    for name in ("kind", "manifest", "out", "weights", "offline", "as_json"):
        given.pop(name, None)
    from dxgraph.core.settings import load_settings
    from dxgraph.tools.networks.specs import CARD_FILE
    from dxgraph.training.kinds import train

    if regions:
        given["regions"] = {name: _labels(text) for name, text in parse_pairs(regions, "--region").items()}
    train(kind, manifest, out, given, load_settings(weights=parse_pairs(weights, "--weights") or None, offline=offline))
    if as_json:
        print_json({"kind": kind, "folder": str(out), "card": str(out / CARD_FILE)})
    else:
        print(f"Wrote the model to {out}. Its card, with what was measured, is {out / CARD_FILE}.")


def _labels(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\d{1,3}(,\d{1,3})*", text):
        raise InputError(f"--region takes label numbers, such as disc=1,2, not {text!r}.")
    return tuple(map(int, text.split(",")))
