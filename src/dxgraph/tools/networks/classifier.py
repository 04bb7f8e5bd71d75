"""Classifiers: small linear heads that share one frozen image encoder, so several cost no more than one."""

import io
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.special import softmax

from dxgraph.core.errors import InputError
from dxgraph.core.files import write_atomically
from dxgraph.tools.networks.session import Network
from dxgraph.tools.networks.specs import HEAD_FILE, WEIGHTS_FILE, ClassifierSpec, EncoderSpec, Pooling
from dxgraph.tools.networks.window import standardise

IMAGE_ENCODER = "image-encoder"


class Encoder:
    def __init__(self, folder: Path, spec: EncoderSpec, threads: int) -> None:
        self.spec = spec
        self._network = Network(folder / WEIGHTS_FILE, threads)

    def tokens(self, pixels: np.ndarray, inside: np.ndarray, blur: float = 0) -> np.ndarray:
        """Encode a cut window as (1 + patches, width). The first token sums it up; layers stand side by side."""
        values = standardise(pixels, inside)
        if blur:  # the finest detail is the camera's and the compression's
            values = ndimage.gaussian_filter(values, (0, blur, blur))
        layers = self._network(values[None])[0]
        return np.concatenate(layers, axis=1)

    def grid(self, batch: np.ndarray) -> np.ndarray:
        """Encode standardised square pictures as (batch, width, rows, columns) of patch tokens."""
        patches = self._network(np.broadcast_to(batch, (len(batch), 3, *batch.shape[2:])))[:, :, 1:]
        side = batch.shape[-1] // self.spec.patch
        return patches.swapaxes(2, 3).reshape(len(batch), -1, side, side)


def pool(tokens: np.ndarray, spec: ClassifierSpec) -> np.ndarray:
    """Return the rows of features that a head reads: one, or one a patch for `spots`."""
    if spec.pooling == "spots":
        return tokens[1:]
    zones = _zones(spec.pooling, round((len(tokens) - 1) ** 0.5), spec.crop_margin or 1.0)
    pooled = [tokens[1:][zone].mean(axis=0) for zone in zones]
    return np.concatenate([tokens[0], *pooled] if spec.pooling == "whole" else pooled)[None]


@cache
def _zones(pooling: Pooling, side: int, margin: float) -> list[np.ndarray]:
    """Which patches to average. Distances are in radii of the structure at the window's centre."""
    y, x = (np.indices((side, side)).reshape(2, -1) + 0.5 - side / 2) * (2 * margin / side)
    radius = np.hypot(y, x)
    middle, edge, is_vertical = radius < 0.55, (radius >= 0.5) & (radius < 1.05), abs(y) > abs(x)
    if pooling == "structure":
        return [middle, edge & is_vertical]
    if pooling == "sectors":
        return [middle, edge & is_vertical, edge & ~is_vertical, (radius >= 1.05) & is_vertical]
    return [(radius >= 0.95) & (radius < 1.5)] if pooling == "surround" else [radius >= 0]


@dataclass(frozen=True)
class Head:
    """logits = features @ weights + bias. `prototypes` are typical training pictures, a set for each class."""

    weights: np.ndarray
    bias: np.ndarray
    centre: np.ndarray
    prototypes: np.ndarray
    softness: float = 0.0  # above 0, rows near the best one count too, so that the score does not jump between them

    def logits(self, rows: np.ndarray) -> np.ndarray:
        """Return the logits of the row that speaks most for the last class."""
        logits = rows @ self.weights + self.bias
        margins = logits[:, -1] - logits[:, 0]
        best = logits[np.argmax(margins)]
        if self.softness:
            best[-1] += self.softness * np.log(np.exp((margins - margins.max()) / self.softness).sum())
        return best

    def familiarity(self, rows: np.ndarray) -> np.ndarray:
        """Return, for each class, the cosine between these features and its nearest prototype."""
        offset = rows.mean(axis=0) - self.centre
        return (self.prototypes @ (offset / (np.linalg.norm(offset) + 1e-9))).max(axis=1)

    def save(self, folder: Path) -> None:
        stream = io.BytesIO()
        np.savez(
            stream,
            weights=self.weights,
            bias=self.bias,
            centre=self.centre,
            prototypes=self.prototypes.astype("f2"),
            softness=self.softness,
        )
        write_atomically(folder / HEAD_FILE, stream.getvalue())


@dataclass(frozen=True)
class Classifier:
    spec: ClassifierSpec
    head: Head

    @classmethod
    def load(cls, folder: Path, spec: ClassifierSpec) -> "Classifier":
        try:
            with np.load(folder / HEAD_FILE, allow_pickle=False) as stored:
                return cls(spec, Head(**{name: array.astype(np.float32) for name, array in stored.items()}))
        except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{folder / HEAD_FILE}: not a classifier head ({error}).") from error

    def probabilities(self, tokens: np.ndarray) -> np.ndarray:
        return softmax(self.head.logits(pool(tokens, self.spec)).astype(np.float64))

    def strongest_spot(self, tokens: np.ndarray) -> tuple[float, float]:
        """Return where a `spots` head sees most, as shares of the window's (height, width)."""
        side = round((len(tokens) - 1) ** 0.5)
        row, column = divmod(int(np.argmax(tokens[1:] @ (self.head.weights[:, -1] - self.head.weights[:, 0]))), side)
        return (row + 0.5) / side, (column + 0.5) / side
