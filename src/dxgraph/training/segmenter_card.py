"""Measuring a finished segmenter folder, for its card and its sample overlays."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dxgraph.core.progress import progress
from dxgraph.tools.networks.channels import own_image
from dxgraph.tools.networks.segmenter import Segmenter
from dxgraph.training.cards import cell, count_sources, show_mean, write_description
from dxgraph.training.figures import Sample, spread, write_samples
from dxgraph.training.options import TrainingOptions
from dxgraph.training.segmenter_data import Material
from dxgraph.training.views import Example, home_window

SHOWN_WITHOUT_HOLDOUT = 4


def describe(
    out: Path, segmenter: Segmenter, material: Material, options: TrainingOptions, design: str, batch: int
) -> None:
    """Completes the folder."""
    spec, learnt, start = material.spec, material.learnt, material.start
    regions = ", ".join(f"{cell(name)} (labels {', '.join(map(str, ids))})" for name, ids in spec.regions.items())
    card = [
        "## Training",
        "",
        f"{design}, at {spec.size} pixels, for {regions}."
        + (" A locating network finds the structure first." if spec.crop_margin else "")
        + (f" Each slice is seen with its neighbours {spec.context_mm:g} mm away." if spec.context_mm else "")
        + (" Each image is seen with its other phase." if spec.paired else ""),
        f"{options.steps} steps of {batch} augmented views, seed {options.seed}, on "
        f"{count_sources(example.source for example in learnt)} "
        f"({len({example.patient for example in learnt})} patients).",
        *([start.credit()] if start else []),
        "",
    ]
    outlined = [example for example in learnt if example.extent]
    examples = [example for example in material.held_out if example.extent]
    shown = examples or outlined[:: max(1, len(outlined) // SHOWN_WITHOUT_HOLDOUT)][:SHOWN_WITHOUT_HOLDOUT]
    found = _outline(segmenter, shown)
    scores = [_dice(example, masks) for example, masks in zip(shown, found, strict=True)]
    if examples:
        columns = {"Dice": scores}
        if start and (earlier := start.library.segmenter(start.name)).spec.channels == spec.channels:
            before = zip(examples, _outline(earlier, examples), strict=True)
            columns["Before fine-tuning"] = [_dice(earlier, masks) for earlier, masks in before]
        card += _table(examples, list(spec.regions), columns)
    else:
        card.append("No patient was held out, so nothing was measured.")
    means = [float(np.mean(list(score.values()))) for score in scores]
    note = "" if examples else ", trained on"
    write_samples(
        out,
        [
            Sample(
                own_image(spec, shown[i].image), f"Dice {means[i]:.2f}{note}: {shown[i].id}", _truth(shown[i]), found[i]
            )
            for i in spread(means)
        ],
    )
    write_description(out, spec, card)


def _outline(segmenter: Segmenter, examples: Sequence[Example]) -> list[dict[str, np.ndarray]]:
    found = []
    with progress("Measuring", len(examples), unit="images") as advance:
        for example in examples:
            labels = segmenter.outline(example.image, home_window(example, segmenter.spec, locating=True))
            found.append({name: np.isin(labels, ids) for name, ids in segmenter.spec.regions.items()})
            advance(1)
    return found


def _truth(example: Example) -> dict[str, np.ndarray]:
    return {name: np.asarray(outline) > 0 for name, outline in example.outlines.items()}


def _dice(example: Example, found: dict[str, np.ndarray]) -> dict[str, float]:
    return {
        name: float(2 * (truth & found[name]).sum() / (truth.sum() + found[name].sum()))
        for name, truth in _truth(example).items()
        if truth.any() and name in found
    }


def _table(examples: Sequence[Example], regions: list[str], columns: dict[str, list[dict[str, float]]]) -> list[str]:
    lines = ["Mean Dice on the patients held out of training, with 95% intervals by patient:", ""]
    lines += [f"| Region | Images | {' | '.join(columns)} |", "| --- " * (2 + len(columns)) + "|"]
    for name in regions:
        if rows := [index for index, scores in enumerate(columns["Dice"]) if name in scores]:
            patients = [examples[index].patient for index in rows]
            figures = (
                show_mean([scores[index][name] for index in rows], patients) if name in scores[rows[0]] else ""
                for scores in columns.values()
            )
            lines.append(f"| {cell(name)} | {len(rows)} | {' | '.join(figures)} |")
    return lines
