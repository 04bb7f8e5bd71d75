"""The options that every trainer takes."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class TrainingOptions:
    """A trainer is `train_KIND(manifest, out, options, settings)`, and its options extend these."""

    steps: int = 2000
    seed: int = 0
    holdout: float = 0.06
    validation: Path | None = None  # a manifest to measure on, in place of `holdout`
    start: str | None = None  # the model to fine-tune: a bundled name, a folder or a hub id
