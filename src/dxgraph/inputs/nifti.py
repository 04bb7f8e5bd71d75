"""NIfTI-1 and NIfTI-2."""

import gzip
import io
import math
from pathlib import Path
from typing import IO, Any

import nibabel
import numpy as np
from isal import igzip, isal_zlib

from dxgraph.core.evidence import Notice
from dxgraph.inputs.faults import Unreadable
from dxgraph.inputs.formats import GZIP
from dxgraph.inputs.grids import Grid, data_file_beside, is_invertible, with_standard_axes
from dxgraph.inputs.limits import MB, check_voxels

PART_VOXELS, LARGE_VOXELS = 2**18, 2**24
# By the header's unit codes.
_MILLIMETRES = {1: 1000.0, 3: 0.001}
_MILLISECONDS = {8: 1000.0, 16: 1.0, 24: 0.001}


def read_nifti(path: Path) -> Grid:
    with _open(path) as stream:
        block = stream.read(540)
    kind = nibabel.Nifti2Header if block[4:8] == b"n+2\0" else nibabel.Nifti1Header
    # nibabel's own check would silently turn a missing voxel size into 1 mm.
    header = kind(block[: kind.sizeof_hdr], check=False)
    values = with_standard_axes(_read_values(path, header))

    dimensions = min(int(header["dim"][0]), 3)
    sizes = np.abs(header["pixdim"][1:4]).astype(float)
    stated = np.isfinite(sizes) & (sizes > 0)
    sizes[~stated] = 1
    spacing_known = bool((stated | (np.array(values.shape[:3]) == 1))[:dimensions].all())
    affine, problem = _choose_affine(header, sizes)
    if affine is None:
        spacing_known &= bool((sizes != 1).any())
    elif not spacing_known:
        spacing_known = not np.allclose(np.linalg.norm(affine[:3, :3], axis=0)[~stated], 1)

    units = int(header["xyzt_units"])
    scale = _MILLIMETRES.get(units & 7, 1.0)
    frame_ms = float(header["pixdim"][4]) * _MILLISECONDS.get(units & 56, 0.0)
    return Grid(
        values=values,
        affine=np.diag([scale, scale, scale, 1]) @ (np.diag([*sizes, 1]) if affine is None else affine),
        spacing_known=spacing_known,
        orientation_known=affine is not None,
        frame_ms=frame_ms if values.ndim == 4 and frame_ms > 0 else None,
        warnings=(Notice(code="header_conflict", message=f"{path.name}: {problem}."),) if problem else (),
    )


def encode_nifti(labels: np.ndarray, affine: np.ndarray, *, compressed: bool) -> bytes:
    image = nibabel.Nifti1Image(labels, affine)
    image.set_qform(affine, code="aligned")
    image.header.set_xyzt_units("mm")
    if not compressed:
        return image.to_bytes()
    with gzip.GzipFile(fileobj=(content := io.BytesIO()), mode="wb", compresslevel=1, mtime=0) as stream:
        image.to_stream(stream)  # a slice at a time
    return content.getvalue()


def _open(path: Path) -> Any:
    with path.open("rb") as stream:
        compressed = stream.read(2) == GZIP
    return igzip.open(path) if compressed else path.open("rb")


def _read_values(path: Path, header: nibabel.Nifti1Header) -> np.ndarray:
    shape, dtype = header.get_data_shape(), header.get_data_dtype()
    slope, intercept = header.get_slope_inter()
    rescaled = slope is not None and (slope, intercept) != (1, 0)
    check_voxels(shape, dtype.itemsize + 4 * rescaled)
    offset = int(header.get_data_offset())
    if offset > 64 * MB:
        raise Unreadable("its header is damaged: the voxels start at an impossible place")
    if header["magic"] == b"ni1":
        path = data_file_beside(path, path.name.replace(".hdr", ".img") if ".hdr" in path.name else f"{path.stem}.img")
    else:
        offset = max(offset, header.single_vox_offset)
    with _open(path) as stream:
        try:
            stream.seek(offset)
            values = _read_voxels(stream, math.prod(shape), dtype, (slope, intercept) if rescaled else None)
            # Reaching the end makes gzip verify its checksum.
            stream.read(MB)
        except (OSError, EOFError, isal_zlib.error):  # type: ignore[misc]  # the stub makes it an instance
            raise Unreadable("the NIfTI file is damaged or truncated") from None
    return values.reshape(shape, order="F")


def _read_voxels(stream: IO[bytes], count: int, stored: np.dtype, scaling: tuple[float, float] | None) -> np.ndarray:
    """Read a part at a time, so that the voxels are held once. A large scan of whole numbers is kept in 16 bits."""
    full = np.dtype(np.float32) if scaling else stored.newbyteorder("=")
    narrow = full.kind in "iuf" and full.itemsize > 2 and count >= LARGE_VOXELS
    values = np.empty(count, np.int16 if narrow else full)
    for start in range(0, count, PART_VOXELS):
        size = min(PART_VOXELS, count - start) * stored.itemsize
        if len(content := stream.read(size)) < size:
            raise EOFError
        part = np.frombuffer(content, stored)
        if scaling:
            part = part.astype(np.float32) * np.float32(scaling[0]) + np.float32(scaling[1])
        with np.errstate(invalid="ignore"):
            if values.dtype != full and not np.array_equal(part.astype(values.dtype), part):
                values = values.astype(full)
        values[start : start + len(part)] = part
    return values


def _choose_affine(header: nibabel.Nifti1Header, sizes: np.ndarray) -> tuple[np.ndarray | None, str | None]:
    """The header's geometry is stated up to three times. Returns the one to trust, and how they disagree."""
    sform = qform = None
    if header["sform_code"] > 0:
        sform = header.get_sform()
        if header["dim"][0] == 2 and not sform[:3, 2].any():
            sform[2, 2] = 1
        sform = sform if is_invertible(sform) else None
    if header["qform_code"] > 0:
        header["pixdim"][:4] = [-1 if header["pixdim"][0] < 0 else 1, *sizes]
        qform = header.get_qform()
    if sform is None:
        return qform, None

    sform_sizes = np.linalg.norm(sform[:3, :3], axis=0)
    if np.allclose(sform_sizes, sizes, rtol=0.005):
        # A qform cannot hold the shear of a tilted gantry, hence the loose comparison.
        if qform is None or np.allclose(sform[:3, :3] / sizes, qform[:3, :3] / sizes, atol=0.3):
            return sform, None
        return sform, "its sform and qform disagree on the orientation; the sform was used, so check left and right"
    sform_text, pixdim_text = (" x ".join(f"{size:g}" for size in each) for each in (sform_sizes, sizes))
    conflict = f"its sform gives voxels of {sform_text} and its pixdim {pixdim_text}"
    if (sizes == 1).all():
        return sform, f"{conflict}; the sform was used"
    return sform @ np.diag([*(sizes / sform_sizes), 1]) if qform is None else qform, f"{conflict}; pixdim was used"
