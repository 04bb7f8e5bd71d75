"""The options that trainers share."""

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


@dataclass(frozen=True)
class LabelOptions(TrainingOptions):
    """The options of a trainer that learns one label a picture."""

    holdout: float = 0.0  # cross-validation measures on every patient
    column: str | None = None
    modality: str | None = None
    label: str = "ref_label"
    around: str | None = None  # the segmenter that finds the structure to look at, or a `ref_*` column of its masks
    spots: str | None = None  # a column of masks that say where the sign is

    @property
    def finder(self) -> str | None:
        """The segmenter that `around` names, if it names no column."""
        return None if not self.around or self.around.startswith("ref_") else self.around
