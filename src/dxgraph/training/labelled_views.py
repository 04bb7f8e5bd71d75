"""The encoder's features for a manifest's labelled pictures: each as it is, and as other cameras might show it."""

import hashlib
import io
import logging
import math
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from PIL import Image

from dxgraph.core.files import atomic_path, file_digest
from dxgraph.core.progress import progress
from dxgraph.inputs.images import read_picture, read_scan
from dxgraph.inputs.manifests import ManifestRow
from dxgraph.inputs.masks import read_labels
from dxgraph.tools.modality import typical_picture
from dxgraph.tools.networks.borders import content_box
from dxgraph.tools.networks.classifier import Encoder, pool
from dxgraph.tools.networks.segmenter import Segmenter
from dxgraph.tools.networks.specs import ClassifierSpec
from dxgraph.tools.networks.window import Window, cut
from dxgraph.training import augment
from dxgraph.training.manifest_columns import image_column, patient_of, source_of

RESAVED_FORMATS, RESAVED_QUALITY = ("JPEG", "WEBP", "WEBP"), 90  # WebP changes a JPEG more than JPEG does
RESAVED_SHIFT = 0.002  # of the window, as the structure is then found a little elsewhere

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelled:
    """`views` is (view, rows, width); the first view is the picture as it is. `spots` is each row's share of lesion.

    `resaved` is the first view of the picture after it was compressed again.
    """

    id: str
    patient: str
    source: str
    label: int
    views: np.ndarray
    resaved: np.ndarray
    spots: np.ndarray | None
    shown: Image.Image  # what the encoder saw of it


@dataclass(frozen=True)
class Viewer:
    """What it encodes is kept in `checkpoints`, under the picture's hash and `recipe`, so a stopped run carries on."""

    spec: ClassifierSpec
    encoder: Encoder
    segmenter: Segmenter | None
    views: int
    column: str | None
    spots_column: str | None
    checkpoints: Path
    recipe: str

    def look_at(self, rows: list[tuple[ManifestRow, int]], seed: int) -> list[Labelled]:
        seen = []
        with progress("Encoding pictures", len(rows), unit="pictures") as advance:
            for number, (row, label) in enumerate(rows):
                if encoded := self._encoded(row, [seed, number]):
                    features = encoded["views"], encoded["resaved"], encoded.get("spots")
                    shown = Image.fromarray(encoded["shown"])
                    seen.append(Labelled(row.id, patient_of(row), source_of(row), label, *features, shown))
                else:
                    logger.warning("%s: the structure was not found, so the picture is left out.", row.id)
                advance(1)
        return seen

    def _encoded(self, row: ManifestRow, seed: list[int]) -> dict[str, Any]:
        path = row.path(image_column(row, self.column))
        files = [path, row.path(self.spots_column)] if self.spots_column else [path]
        content = [file_digest(file) for file in files if file.exists()]  # their readers name a missing one
        key = hashlib.sha256(
            repr((RESAVED_QUALITY, self.recipe, self.spec, self.views, seed, content)).encode()
        ).hexdigest()
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self.checkpoints / f"{key}.npz") as kept:
            return dict(kept)
        encoded = self._look(row, path, np.random.default_rng(seed))
        with atomic_path(self.checkpoints / f"{key}.npz") as partial:
            np.savez(partial, **encoded)
        return encoded

    def _look(self, row: ManifestRow, path: Path, rng: np.random.Generator) -> dict[str, Any]:
        """Empty if the structure is not found."""
        image = typical_picture(read_scan(path))
        window = Window.whole((image.height, image.width))
        if self.segmenter and self.spec.crop_margin:
            found = self.segmenter.outline(image.convert("L") if self.segmenter.spec.channels == 1 else image) > 0
            if not found.any():
                return {}
            window = Window.around(found, self.spec.crop_margin)
        lesion = self._lesion(row, path) if self.spots_column else None
        views, spots = [], []
        for view in range(self.views):
            moved = self._moved(window, rng) if view else window
            pixels, inside = cut(image, moved, self.spec.size)
            if view and self.spec.crop_margin and rng.random() < 0.5:
                inside = inside & augment.tight_crop(self.spec.size, 1.1 / self.spec.crop_margin, rng)
            if view > 1:
                pixels = augment.degrade(augment.recolour(pixels, rng, 0.8), rng)
            flip = ((), (1,), (0,), (0, 1))[view % 4]
            views.append(self._features(np.flip(pixels, flip), np.flip(inside, flip)))
            if lesion:
                side, patch = self.spec.size // self.encoder.spec.patch, self.encoder.spec.patch
                marked = np.flip(cut(lesion, moved, self.spec.size)[0][..., 0] * inside, flip) / 255
                spots.append(marked.reshape(side, patch, side, patch).mean(axis=(1, 3)).ravel())
        return {
            "views": np.array(views, np.float16),
            "resaved": self._resaved(image, window, rng).astype(np.float16),
            "shown": cut(image.convert("RGB"), window, self.spec.size)[0],
        } | ({"spots": np.array(spots)} if spots else {})

    def _features(self, pixels: np.ndarray, inside: np.ndarray) -> np.ndarray:
        return pool(self.encoder.tokens(pixels, inside, self.spec.blur), self.spec)

    def _resaved(self, image: Image.Image, window: Window, rng: np.random.Generator) -> np.ndarray:
        stream = io.BytesIO()
        image.save(stream, str(rng.choice(RESAVED_FORMATS)), quality=RESAVED_QUALITY, method=0)
        row, column, side = rng.normal(0, RESAVED_SHIFT * window.side, 3) + astuple(window)
        return self._features(*cut(Image.open(stream).convert("RGB"), Window(row, column, side), self.spec.size))

    def _moved(self, window: Window, rng: np.random.Generator) -> Window:
        shift, zoom = (0.015, rng.normal(0, 0.04)) if self.spec.crop_margin else (0.04, -abs(rng.normal(0, 0.15)))
        row, column = rng.normal(0, shift * window.side, 2)
        return Window(window.row + row, window.column + column, window.side * math.exp(zoom))

    def _lesion(self, row: ManifestRow, path: Path) -> Image.Image:
        assert self.spots_column
        picture = read_picture(path)
        marked = read_labels(row.path(self.spots_column), picture)[content_box(picture.pixels)] > 0
        return Image.fromarray(marked.astype(np.uint8) * 255)
