"""Opening DICOM files and decoding their pixels."""

import hashlib
import logging
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.filereader import read_dataset, read_preamble
from pydicom.pixels import apply_color_lut, get_decoder, iter_pixels

from dxgraph.inputs.faults import Unreadable
from dxgraph.inputs.formats import is_clutter, is_dicom
from dxgraph.inputs.limits import (
    MAX_ARCHIVE_BYTES,
    MAX_ARRAY_BYTES,
    MAX_FILES,
    MB,
    check_archive,
    check_bytes,
    check_pixels,
    check_voxels,
)

# pydicom's complaints quote the values that they are about, which may identify the patient.
warnings.filterwarnings("ignore", module=r"pydicom(\.|$)")
logging.getLogger("pydicom").propagate = False

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

PATIENT_KEYWORDS = ("PatientID", "PatientName", "ClinicalTrialSubjectID")
# Objects that have rows and columns without being a scan.
_NOT_SCANS = {"SEG", "RTDOSE", "PR", "SR", "KO", "DOC"}


@dataclass(frozen=True, eq=False)
class DicomImage:
    header: Dataset
    open: Opener

    @property
    def frame_count(self) -> int:
        return int(self.header.get("NumberOfFrames") or 1)

    @property
    def shape(self) -> tuple[int, int]:
        return int(self.header.Rows), int(self.header.Columns)

    @property
    def is_colour(self) -> bool:
        return not str(self.header.get("PhotometricInterpretation") or "MONO").startswith("MONO")

    def token(self, keyword: str) -> bytes:
        """Return a hash of an identifier, to tell whether two files share it. Empty when the file has none."""
        element = self.header.get_item(keyword)
        value = b"" if element is None else element.value or b""
        value = (value if isinstance(value, bytes) else str(value).encode()).strip(b"\0 ")
        return value and hashlib.sha256(value).digest()

    def decode(self) -> Iterator[np.ndarray]:
        """Yield each frame, as stored grey values or as RGB. pydicom converts YBR itself, so nothing here may."""
        check_pixels(*self.shape)
        check_voxels((self.frame_count, *self.shape), int(self.header.get("SamplesPerPixel") or 1))
        with self.open() as stream:
            dataset = _read(stream, pixels=True)
        if not any(keyword in dataset for keyword in ("PixelData", "FloatPixelData", "DoubleFloatPixelData")):
            raise Unreadable("the DICOM file has no pixel data; it may be truncated")
        syntax = dataset.file_meta.TransferSyntaxUID
        try:
            if not get_decoder(syntax).is_available:
                raise Unreadable(_codec_advice(syntax))
            count = 0
            for frame in iter_pixels(dataset):
                count += 1
                if count <= self.frame_count:
                    palette = dataset.PhotometricInterpretation == "PALETTE COLOR"
                    yield apply_color_lut(frame, dataset)[..., :3] if palette else frame
        except NotImplementedError:
            raise Unreadable(_codec_advice(syntax)) from None
        except (ValueError, RuntimeError) as error:
            if syntax == uid.JPEGExtended12Bit and "12-bit" in str(error):
                raise Unreadable(_codec_advice(syntax)) from None
            raise Unreadable("its DICOM pixel data is damaged or truncated") from None
        if count != self.frame_count:
            raise Unreadable(f"it holds {count} frames where its DICOM header states {self.frame_count}")


@contextmanager
def open_images(path: Path, *, series: bool) -> Iterator[list[DicomImage]]:
    """Open the images in a file, folder or zip. Members are never named in a message: names are often UIDs."""
    try:
        with _openers(path, series=series) as openers:
            images = [image for opener in openers if (image := _image(opener, series=series))]
            if not images:
                raise Unreadable("it holds no DICOM image")
            yield images
    except (Unreadable, MemoryError, PermissionError, ImportError):
        raise
    except (zipfile.BadZipFile, zlib.error):
        raise Unreadable("its compressed content is damaged or truncated") from None
    except Exception:
        # The library's message may quote any part of the header.
        raise Unreadable("its DICOM data is damaged or truncated") from None


@contextmanager
def _openers(path: Path, *, series: bool) -> Iterator[list[Opener]]:
    if not series:
        yield [partial(_open_file, path)]
    elif path.is_dir():
        files = []
        for member in path.rglob("*"):
            if member.is_file() and not is_clutter(member.relative_to(path).as_posix()):
                files.append(member)
            if len(files) > MAX_FILES:
                raise Unreadable(f"the folder is over the limit of {MAX_FILES:,} files")
        yield [partial(_open_file, member) for member in sorted(files)]
    else:
        # Members are read in memory, so their names can never reach the file system.
        with zipfile.ZipFile(path) as archive:
            check_archive(archive, MAX_ARCHIVE_BYTES)
            members = [entry for entry in archive.infolist() if not entry.is_dir() and not is_clutter(entry.filename)]
            check_bytes(max((member.file_size for member in members), default=0), MAX_ARRAY_BYTES)
            yield [partial(archive.open, member) for member in members]


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _image(opener: Opener, *, series: bool) -> DicomImage | None:
    damaged = Unreadable(f"{'one of its DICOM files' if series else 'the DICOM file'} is damaged or truncated")
    with opener() as stream:
        if not is_dicom(stream.read(132)):
            # Skipping it could silently shorten the series by its first or last slice.
            if str(stream.name).lower().endswith((".dcm", ".ima")):
                raise damaged
            return None
        stream.seek(0)
        _check_deflated_size(stream)
        header = _read(stream, pixels=False)
        has_pixels = bool(stream.read(1)) or header.file_meta.TransferSyntaxUID == uid.DeflatedExplicitVRLittleEndian
    if has_pixels and header.get("Rows") and header.get("Columns") and header.get("Modality") not in _NOT_SCANS:
        return DicomImage(header, opener)
    sop_class = header.file_meta.get("MediaStorageSOPClassUID") or header.get("SOPClassUID")
    if not header or not sop_class or "Image Storage" in sop_class.name:
        raise damaged
    if not series:
        # Only the standard's own names are safe to show.
        kind = sop_class.name if sop_class.keyword else "private"
        raise Unreadable(f"it is not a scan but another kind of DICOM object ({kind})")
    return None


def _read(stream: IO[bytes], *, pixels: bool) -> Dataset:
    stream.seek(0)
    dataset = pydicom.dcmread(stream, force=True, stop_before_pixels=not pixels)
    dataset.file_meta.TransferSyntaxUID = transfer_syntax(dataset)
    return dataset


def transfer_syntax(dataset: Dataset) -> uid.UID:
    """Return the stated transfer syntax, or else the one that the data set was found to be in."""
    if stated := getattr(dataset, "file_meta", {}).get("TransferSyntaxUID"):
        return stated
    implicit, little = dataset.original_encoding
    explicit = uid.ExplicitVRBigEndian if little is False else uid.ExplicitVRLittleEndian
    return uid.ImplicitVRLittleEndian if implicit else explicit


def _check_deflated_size(stream: IO[bytes]) -> None:
    """pydicom unpacks a deflated file whole, even to read its header."""
    if uid.DeflatedExplicitVRLittleEndian.encode() not in stream.read(4096):
        return
    stream.seek(0)
    read_preamble(stream, force=True)  # type: ignore[arg-type]
    read_dataset(stream, False, True, stop_when=lambda tag, *_: tag.group != 2)  # type: ignore[arg-type]
    unpacker, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
    while chunk := stream.read(MB // 64):
        size += len(unpacker.decompress(chunk))
        check_bytes(size, MAX_ARRAY_BYTES // 2)


def _codec_advice(syntax: uid.UID) -> str:
    if syntax in uid.JPEGTransferSyntaxes:
        packages = "pylibjpeg pylibjpeg-libjpeg"
    elif syntax in uid.JPEGLSTransferSyntaxes:
        packages = "pyjpegls"
    elif syntax in uid.JPEG2000TransferSyntaxes:
        packages = "pylibjpeg pylibjpeg-openjpeg"
    else:
        name = syntax.name if syntax in uid.AllTransferSyntaxes else "a private compression"
        return f"its pixels are stored as {name}, which is not supported; export it uncompressed"
    return f"its pixels are stored as {syntax.name}, which needs a codec: pip install {packages}"
