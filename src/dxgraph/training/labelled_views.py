"""A manifest's labelled pictures, framed as a classifier sees them, and a frozen encoder's features of them."""

import hashlib
import logging
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from PIL import Image

from dxgraph.core.errors import InputError
from dxgraph.core.files import atomic_path, file_digest
from dxgraph.core.progress import progress
from dxgraph.inputs.images import read_picture, read_scan
from dxgraph.inputs.manifests import ManifestRow
from dxgraph.inputs.masks import read_labels
from dxgraph.inputs.values import parse_bool
from dxgraph.tools.modality import typical_picture
from dxgraph.tools.networks.borders import content_box
from dxgraph.tools.networks.classifier import Encoder, pool
from dxgraph.tools.networks.library import ModelLibrary
from dxgraph.tools.networks.specs import ClassifierSpec
from dxgraph.tools.networks.window import Window, cut
from dxgraph.training import augment
from dxgraph.training.manifest_columns import image_column, patient_of, source_of
from dxgraph.training.options import LabelOptions

UNLABELLED = -1
CROP_MARGIN = 1.7
# A picture is kept this much wider than its window, so that a turned view has no empty corners.
OVERSCAN = 1.5
NOT_FOUND = "%s: the structure was not found, so the picture is left out."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelled:
    id: str
    patient: str
    source: str
    label: int
    shown: Image.Image  # what the encoder sees of it


@dataclass(frozen=True)
class Framed(Labelled):
    """`lesion` is 255 where the sign is."""

    image: Image.Image
    window: Window
    lesion: Image.Image | None


@dataclass(frozen=True)
class Encoded(Labelled):
    """`views` is (view, rows, width); the first view is the picture as it is. `spots` is each row's share of lesion."""

    views: np.ndarray
    spots: np.ndarray | None


def is_labelled(row: ManifestRow, options: LabelOptions) -> bool:
    return {options.label, options.spots or options.label} <= row.references.keys()


def read_classes(
    manifest: Path, rows: Sequence[ManifestRow], options: LabelOptions
) -> tuple[tuple[str, ...], list[int]]:
    """Return the classes and each row's. Yes and no in any spelling become 0 and 1; other labels stay as written."""
    written = [row.references[options.label] if is_labelled(row, options) else None for row in rows]
    try:
        written = [text and str(int(parse_bool(text, name=options.label))) for text in written]
    except InputError:
        written = [text and text.casefold() for text in written]
    classes = tuple(sorted(set(filter(None, written))))
    if len(classes) < 2:
        raise InputError(f"{manifest}: {options.label} must hold at least two classes; it has {len(classes)}.")
    return classes, [classes.index(text) if text else UNLABELLED for text in written]


def moved(window: Window, spec: ClassifierSpec, rng: np.random.Generator) -> Window:
    """Shift and scale a window by as much as framing varies."""
    shift, zoom = (0.015, rng.normal(0, 0.04)) if spec.crop_margin else (0.04, -abs(rng.normal(0, 0.15)))
    row, column = rng.normal(0, shift * window.side, 2)
    return Window(window.row + row, window.column + column, window.side * math.exp(zoom))


@dataclass(frozen=True)
class Framer:
    spec: ClassifierSpec
    options: LabelOptions
    library: ModelLibrary

    def files(self, row: ManifestRow) -> list[Path]:
        """Return the row's picture, and then those of its masks that are read."""
        masks = [column for column in (self.options.around, self.options.spots) if column in row.references]
        return [row.path(column) for column in (image_column(row, self.options.column), *filter(None, masks))]

    def frame(self, row: ManifestRow, label: int) -> Framed | None:
        """Read a row's picture and find its window. None if the structure is not found."""
        image = typical_picture(read_scan(self.files(row)[0]))
        window = Window.whole((image.height, image.width))
        if self.options.around and self.spec.crop_margin:
            if self.options.finder:
                found = self.library.segmenter(self.options.finder).outline(image) > 0
            else:
                found = self._mask(row, self.options.around)
            if not found.any():
                return None
            window = Window.around(found, self.spec.crop_margin)
        lesion = None
        if self.options.spots and label != UNLABELLED:
            lesion = Image.fromarray(self._mask(row, self.options.spots).astype(np.uint8) * 255)
        shown = Image.fromarray(cut(image, window, self.spec.size)[0])
        return Framed(row.id, patient_of(row), source_of(row), label, shown, image, window, lesion)

    def frame_all(self, rows: Sequence[tuple[ManifestRow, int]]) -> list[Framed]:
        """Frame the pictures, keeping only as much of each as a view can show, so that a cohort fits in memory."""
        framed = []
        with progress("Reading pictures", len(rows), unit="pictures") as advance:
            for row, label in rows:
                if picture := self.frame(row, label):
                    framed.append(self._reduced(picture))
                else:
                    logger.warning(NOT_FOUND, row.id)
                advance(1)
        return framed

    def _reduced(self, picture: Framed) -> Framed:
        window, scale = picture.window, min(1.0, self.spec.size / picture.window.side)
        rows, columns = window.scaled(OVERSCAN).overlap((picture.image.height, picture.image.width))
        box = columns.start, rows.start, columns.stop, rows.stop
        size = math.ceil((columns.stop - columns.start) * scale), math.ceil((rows.stop - rows.start) * scale)
        return replace(
            picture,
            image=picture.image.resize(size, Image.Resampling.BILINEAR, box),
            lesion=picture.lesion and picture.lesion.resize(size, Image.Resampling.BILINEAR, box),
            window=Window(
                (window.row - rows.start) * scale, (window.column - columns.start) * scale, window.side * scale
            ),
        )

    def _mask(self, row: ManifestRow, column: str) -> np.ndarray:
        picture = read_picture(self.files(row)[0])
        return read_labels(row.path(column), picture)[content_box(picture.pixels)] > 0


@dataclass(frozen=True)
class Viewer:
    """What it encodes is kept in `checkpoints`, under the picture's hash and `recipe`, so a stopped run carries on."""

    framer: Framer
    encoder: Encoder
    views: int
    checkpoints: Path
    recipe: str

    def look_at(self, rows: list[tuple[ManifestRow, int]], seed: int) -> list[Encoded]:
        seen = []
        with progress("Encoding pictures", len(rows), unit="pictures") as advance:
            for number, (row, label) in enumerate(rows):
                if encoded := self._encoded(row, label, [seed, number]):
                    views, spots, shown = encoded["views"], encoded.get("spots"), Image.fromarray(encoded["shown"])
                    seen.append(Encoded(row.id, patient_of(row), source_of(row), label, shown, views, spots))
                else:
                    logger.warning(NOT_FOUND, row.id)
                advance(1)
        return seen

    def _encoded(self, row: ManifestRow, label: int, seed: list[int]) -> dict[str, Any]:
        content = [file_digest(file) for file in self.framer.files(row) if file.exists()]  # readers name a missing one
        key = hashlib.sha256(repr((self.recipe, self.framer.spec, self.views, seed, content)).encode()).hexdigest()
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self.checkpoints / f"{key}.npz") as kept:
            return dict(kept)
        picture = self.framer.frame(row, label)
        encoded = self._look(picture, np.random.default_rng(seed)) if picture else {}
        with atomic_path(self.checkpoints / f"{key}.npz") as partial:
            np.savez(partial, **encoded)
        return encoded

    def _look(self, picture: Framed, rng: np.random.Generator) -> dict[str, Any]:
        spec, views, spots = self.framer.spec, [], []
        for view in range(self.views):
            window = moved(picture.window, spec, rng) if view else picture.window
            pixels, inside = cut(picture.image, window, spec.size)
            if view and spec.crop_margin and rng.random() < 0.5:
                inside = inside & augment.tight_crop(spec.size, 1.1 / spec.crop_margin, rng)
            if view > 1:
                pixels = augment.degrade(augment.recolour(pixels, rng, 0.8), rng)
            flip = ((), (1,), (0,), (0, 1))[view % 4]
            views.append(pool(self.encoder.tokens(np.flip(pixels, flip), np.flip(inside, flip), spec.blur), spec))
            if picture.lesion:
                side, patch = spec.size // self.encoder.spec.patch, self.encoder.spec.patch
                marked = np.flip(cut(picture.lesion, window, spec.size)[0][..., 0] * inside, flip) / 255
                spots.append(marked.reshape(side, patch, side, patch).mean(axis=(1, 3)).ravel())
        encoded = {"views": np.array(views, np.float16), "shown": np.asarray(picture.shown)}
        return encoded | ({"spots": np.array(spots)} if spots else {})
