"""What the image readers return. Nothing above `inputs/` needs to know the file format."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from dxgraph.core.evidence import Notice

Modality = Literal["fundus", "echo", "mri", "ct", "xray", "endoscopy", "other"]
Projection = Literal["PA", "AP", "lateral", "supine"]


@dataclass(frozen=True, eq=False, kw_only=True)
class _Scan:
    """`name` is the file's, for messages. `modality` and `burned_in_text` are None unless a header states them.

    `patient` holds hashes of a DICOM header's patient id, name and subject number, each empty if it has none.
    """

    name: str
    modality: Modality | None = None
    burned_in_text: bool | None = None
    patient: tuple[bytes, ...] = field(default=(b"", b"", b""), repr=False)
    warnings: tuple[Notice, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Picture(_Scan):
    """An upright 2D image: `pixels` is uint8 (rows, columns, 3), and `spacing_mm` is (row, column).

    Where the file places the image in the patient, `affine` takes (column, row, 0) to RAS millimetres.
    `values` (rows, columns) are a DICOM CT's Hounsfield units, or the greys of a deep raster or a volume's slice.
    `projection` is that of a radiograph, if its header gives it.
    """

    pixels: np.ndarray
    spacing_mm: tuple[float, float] | None = None
    affine: np.ndarray | None = None
    values: np.ndarray | None = None
    projection: Projection | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Cine(_Scan):
    """A 2D cine: `frames` is grey uint8 (time, rows, columns)."""

    frames: np.ndarray
    spacing_mm: tuple[float, float] | None = None
    frame_ms: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Volume(_Scan):
    """A 3D or 4D scan: `voxels` is (i, j, k[, time]) in rescaled units, and `affine` takes (i, j, k) to RAS mm."""

    voxels: np.ndarray
    affine: np.ndarray
    spacing_known: bool = True
    orientation_known: bool = True

    @property
    def spacing_mm(self) -> np.ndarray:
        return np.linalg.norm(self.affine[:3, :3], axis=0)

    @property
    def voxel_ml(self) -> float:
        return float(abs(np.linalg.det(self.affine[:3, :3]))) / 1000


Scan = Picture | Cine | Volume
