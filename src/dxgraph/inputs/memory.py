"""Writing an image that is in memory as a file, so that it is read, hashed and replayed like any other input.

The file lies beside the result, so it gets nothing of a header that could identify the patient.
"""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from dxgraph.core.errors import InputError
from dxgraph.core.files import write_atomically

CHANNELS = (1, 3, 4)


def is_image(value: Any) -> bool:
    """Tell whether a value is an array or tensor, a PIL or nibabel image, or a pydicom data set."""
    is_array = hasattr(value, "__array__") and getattr(value, "ndim", 0) > 0
    return is_array or isinstance(value, Image.Image) or hasattr(value, "affine") or hasattr(value, "save_as")


def save_image(value: Any, name: str, kind: str | None, folder: Path, same_case: Sequence[Any] = ()) -> Path:
    """Write an image into `folder`, named after its content.

    `kind` is that of the input `name`, if it has one. `same_case` is all that was given with it, itself included.
    """
    stream = io.BytesIO()
    try:
        suffix = _encode(value, kind, stream, same_case)
    except (ValueError, TypeError, OSError, RuntimeError, AttributeError) as error:
        raise InputError(f"{name}: this {type(value).__name__} cannot be used: {error}") from None
    path = folder / f"{name}-{hashlib.sha256(stream.getvalue()).hexdigest()[:12]}{suffix}"
    write_atomically(path, stream.getvalue())
    return path


def _encode(value: Any, kind: str | None, stream: io.BytesIO, same_case: Sequence[Any]) -> str:
    if hasattr(value, "save_as"):
        from dxgraph.inputs.dicom.anonymous import anonymous_copy

        datasets = [other for other in same_case if hasattr(other, "save_as")]
        anonymous_copy(value, datasets).save_as(stream, enforce_file_format=True)
        return ".dcm"
    if hasattr(value, "affine"):
        import nibabel

        image = nibabel.Nifti1Image.from_image(value)
        image.header.extensions.clear()
        for text in ("descrip", "aux_file", "db_name", "intent_name"):
            image.header[text] = b""
        stream.write(image.to_bytes())
        return ".nii"
    frames = _pil_frames(value) if isinstance(value, Image.Image) else _array_frames(np.asarray(value), kind)
    if len(frames) > 1:
        frames[0].save(stream, "TIFF", save_all=True, append_images=frames[1:])
        return ".tif"
    turn = Image.Exif()
    turn[ExifTags.Base.Orientation] = frames[0].getexif().get(ExifTags.Base.Orientation, 1)
    frames[0].save(stream, "PNG", compress_level=1, exif=turn)
    return ".png"


def _pil_frames(image: Image.Image) -> list[Image.Image]:
    from PIL import ImageSequence

    is_cine = getattr(image, "is_animated", False) and image.format != "MPO"
    frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(image)] if is_cine else [image]
    if frames[0].mode in ("F", "I"):
        return _array_frames(np.asarray(image), None)
    return [frame.convert("RGB") if frame.mode in ("CMYK", "YCbCr", "HSV") else frame for frame in frames]


def _array_frames(array: np.ndarray, kind: str | None) -> list[Image.Image]:
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in CHANNELS and kind != "cine")
    if kind == "volume" or not (is_picture or (kind == "cine" and array.ndim in (3, 4))):
        raise ValueError(
            f"its shape is {array.shape}. A picture is (rows, columns) or (rows, columns, RGB), a cine has its frames "
            "first, and a volume needs its geometry: nibabel.Nifti1Image(array, affine)."
        )
    if array.dtype.kind not in "buif" or not array.size or not np.isfinite(array).all() or array.min() < 0:
        raise ValueError("its values must be finite numbers from 0 up.")
    if kind == "mask" and (array % 1).any():
        raise ValueError("a mask holds whole label ids, not probabilities.")
    if array.dtype.kind == "f" and kind != "mask" and array.max() <= 1:
        array = array * 255
    is_grey = array.ndim == (2 if is_picture else 3) or array.shape[-1] == 1
    if array.max() > (65535 if is_grey else 255):
        raise ValueError("colours must lie in 0 to 255 or 0 to 1, and greys in 0 to 65535.")
    pixels = np.rint(array).astype(np.uint8 if array.max() <= 255 else np.uint16)
    pixels = pixels[..., 0] if pixels.shape[-1] == 1 and pixels.ndim > 2 else pixels
    return [Image.fromarray(frame) for frame in ([pixels] if is_picture else pixels)]
