"""Reading a manifest's scans with their masks, as the pictures and slices that a segmenter learns from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from dxgraph.core.errors import InputError
from dxgraph.inputs.images import read_scan
from dxgraph.inputs.manifests import ManifestRow, read_manifest
from dxgraph.inputs.masks import read_labels
from dxgraph.inputs.scans import Cine, Volume
from dxgraph.inputs.values import parse_number
from dxgraph.tools.networks.channels import as_input
from dxgraph.tools.networks.slices import Slices
from dxgraph.tools.networks.specs import SegmenterSpec
from dxgraph.training.manifest_columns import MASK_COLUMN, image_column, masked_columns, patient_of, source_of
from dxgraph.training.views import Example

# No network here sees more detail than this, and a cohort at full size would not fit in memory.
LONGEST_SIDE = 1280


@dataclass(frozen=True)
class Outlined:
    """A picture or a slice, with its label image. `place` is a slice's stack, and its index there.

    `partner` shows the same place at another moment.
    """

    row: ManifestRow
    column: str
    image: Image.Image
    labels: np.ndarray
    spacing_mm: float | None
    place: tuple[Slices, int] | None = None
    ends_a_structure: bool = False
    partner: "Outlined | None" = None

    @property
    def from_volume(self) -> bool:
        return self.place is not None

    def example(self, spec: SegmenterSpec) -> Example:
        outlines = {name: _outline(np.isin(self.labels, labels)) for name, labels in spec.regions.items()}
        partner = self.partner or self
        if self.place and partner.place:
            image = self.place[0].input_for(spec, self.place[1], partner.place[0])
        else:
            image = as_input(spec, self.image, partner=partner.image)
        example = _example(self.row, image, outlines, self.spacing_mm)
        # Where a structure begins and ends is what the neighbouring slices are there to teach.
        return replace(example, emphasis=2.0) if spec.context_mm and self.ends_a_structure else example


def has_mask(row: ManifestRow) -> bool:
    return any(name.startswith(MASK_COLUMN) or name.endswith("_mask") for name in row.references)


def read_outlined(rows: Path | Iterable[ManifestRow], column: str | None) -> tuple[list[Outlined], list[ManifestRow]]:
    """Return the scans with a full mask, and the rows without one. Of a whole manifest, some row must have one."""
    outlined: list[Outlined] = []
    unmasked = []
    for row in read_manifest(rows) if isinstance(rows, Path) else rows:
        pairs = masked_columns(row)
        if MASK_COLUMN in row.references:
            pairs[image_column(row, column)] = MASK_COLUMN
        scans = {name: list(_read(row, name, reference)) for name, reference in pairs.items() if column in (None, name)}
        outlined += _with_partners(scans)
        if not pairs:
            unmasked.append(row)
    if isinstance(rows, Path) and not outlined:
        raise no_masks(rows)
    return outlined, unmasked


def _with_partners(scans: dict[str, list[Outlined]]) -> Iterator[Outlined]:
    """Pair a row's scans whose columns differ only in the last word, such as view_before and view_after."""
    for name, own in scans.items():
        stem = name.rpartition("_")[0]
        others = (scans[other] for other in scans if stem and other != name and other.rpartition("_")[0] == stem)
        partners = next((other for other in others if len(other) == len(own)), None)
        for index, scan in enumerate(own):
            yield replace(scan, partner=partners[index]) if partners else scan


def no_masks(manifest: Path) -> InputError:
    return InputError(f"{manifest}: no row has a {MASK_COLUMN} or {MASK_COLUMN}_X to learn from.")


def partly_outlined(rows: list[ManifestRow], column: str | None, spec: SegmenterSpec) -> Iterator[Example]:
    """Yield the pictures in which `ref_REGION_mask` segments only some of the regions."""
    for row in rows:
        given = [name for name in spec.regions if f"ref_{name}_mask" in row.references]
        parts = {name: next(_read(row, image_column(row, column), f"ref_{name}_mask")) for name in given}
        if parts and not (first := parts[given[0]]).from_volume:
            outlines = {name: _outline(part.labels > 0) for name, part in parts.items()}
            yield _example(row, as_input(spec, first.image), outlines, first.spacing_mm)


def _read(row: ManifestRow, column: str, reference: str) -> Iterator[Outlined]:
    scan = read_scan(row.path(column))
    if isinstance(scan, Cine) or (isinstance(scan, Volume) and scan.voxels.ndim == 4):
        raise InputError(f"{row.path(column)}: a film cannot be paired with one mask. Give the outlined frame.")
    labels = read_labels(row.path(reference), scan)
    if isinstance(scan, Volume):
        slices = Slices.of(scan)
        parts = slices.split(labels)
        present = [set(np.flatnonzero(np.bincount(part.ravel()))) for part in parts]
        for index, part in enumerate(parts):
            ends = any(other != present[index] for other in present[max(0, index - 1) : index + 2])
            yield Outlined(row, column, slices.image(index), part, slices.spacing_mm, (slices, index), ends)
        return
    spacing = scan.spacing_mm[0] if scan.spacing_mm else None
    if "spacing_mm" in row.cells:
        spacing = parse_number(row.cells["spacing_mm"], name=f"{row.manifest}, line {row.line}: spacing_mm", unit="mm")
    image = Image.fromarray(scan.pixels)
    if (scan.pixels[::8, ::8] == scan.pixels[::8, ::8, :1]).all():
        image = image.convert("L")
    if (shrink := max(image.size) / LONGEST_SIDE) > 1:
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        labels = np.asarray(Image.fromarray(labels).resize(image.size, Image.Resampling.NEAREST))
        spacing = spacing and spacing * shrink
    yield Outlined(row, column, image, labels, spacing)


def _outline(mask: np.ndarray) -> Image.Image:
    return Image.fromarray(mask.astype(np.uint8) * 255)


def _example(row: ManifestRow, image: Image.Image, outlines: dict[str, Image.Image], spacing: float | None) -> Example:
    return Example(image, outlines, patient_of(row), source_of(row), spacing, row.id)
