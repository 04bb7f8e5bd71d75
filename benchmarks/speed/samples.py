"""The benchmark's inputs, made from the labelled data. Each feature has a small one, and one about ten times larger."""

import csv
import gzip
import shutil
import sys
from pathlib import Path

import av
import nibabel
import numpy as np
from PIL import Image
from scipy import ndimage
from timing import CT_ENDING

NOTE = (
    "## Ketoacidosis\n\nKetoacidosis is diagnosed when blood ketones exceed 3 mmol/L and the venous pH is below 7.3.\n"
)
PAGE_CHARACTERS = 3000


def make_samples(data: Path, folder: Path) -> None:
    """Write every input to `folder`, as NAME_small and NAME_large."""
    folder.mkdir(parents=True, exist_ok=True)
    photograph = next(row for row in read_rows(data / "fundus/dev.csv") if row["dataset"] == "disc_haemorrhage")
    make_pictures(data / "fundus" / photograph["fundus"], folder / "fundus")
    make_pictures(data / "chest" / read_rows(data / "chest/dev.csv")[0]["image"], folder / "chest")
    make_cines(data / "heart/raw/camus/patient0001", folder)
    make_mri(data / "heart/raw/acdc/patient001", folder)
    make_ct(data / "ct/raw/ts_a_ct.nii.gz", folder)
    make_boards(data / "gi", folder)
    make_guidelines(sorted((data / "guidelines/docs").glob("*.md")), folder)


def read_rows(manifest: Path) -> list[dict[str, str]]:
    with manifest.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def make_pictures(source: Path, stem: Path) -> None:
    """Write the picture 1,024 pixels wide, and with ten times the pixels."""
    with Image.open(source) as image:
        for size, width in (("small", 1024), ("large", 3238)):
            resized = image.resize((width, width * image.height // image.width), Image.Resampling.BICUBIC)
            resized.save(f"{stem}_{size}.jpg", quality=92)


def heartbeat(diastole: np.ndarray, systole: np.ndarray, frames: int, beats: int = 1) -> np.ndarray:
    """Fade from one phase to the other and back, along a new last axis."""
    shares = np.sin(np.pi * beats * np.arange(frames, dtype=np.float32) / frames) ** 2
    return diastole[..., None] * (1 - shares) + systole[..., None] * shares


def make_cines(patient: Path, folder: Path) -> None:
    """Write a video of one beat in 20 frames, and one of five beats in 200."""
    phases = [
        nibabel.load(patient / f"{patient.name}_4CH_{phase}.nii.gz").get_fdata("unchanged", "f4")
        for phase in ("ED", "ES")
    ]
    for size, frames, beats in (("small", 20, 1), ("large", 200, 5)):
        with av.open(str(folder / f"echo_{size}.avi"), "w") as video:
            stream = video.add_stream("mjpeg", rate=30)
            stream.width, stream.height = phases[0].shape[:2]
            stream.pix_fmt, stream.bit_rate = "yuvj420p", 20_000_000
            for frame in heartbeat(*map(np.squeeze, phases), frames, beats).T:
                video.mux(stream.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame, np.uint8), "gray")))
            video.mux(stream.encode())


def make_mri(patient: Path, folder: Path) -> None:
    """Write end-diastole and end-systole as two volumes, and a 4D file of 30 frames, as ACDC's are."""
    images = [nibabel.load(patient / f"{patient.name}_frame{frame}.nii.gz") for frame in ("01", "12")]
    for name, image in zip(("mri_small", "mri_systole"), images, strict=True):
        shutil.copyfile(image.get_filename(), folder / f"{name}.nii.gz")
    cine = heartbeat(*(image.get_fdata(dtype="f4") for image in images), 30).astype(np.int16)
    nibabel.Nifti1Image(cine, np.diag([*images[0].header.get_zooms(), 1])).to_filename(folder / "mri_large.nii.gz")


def make_ct(source: Path, folder: Path) -> None:
    """Write the 112-slice scan, and the same as 500 slices of 512 x 512 pixels with a scanner's noise."""
    write_ct(image := nibabel.load(source), folder / "ct_small.nii.gz")
    voxels = image.get_fdata(dtype="f4")
    margin = voxels.shape[0] - voxels.shape[1]
    voxels = np.pad(voxels, ((0, 0), (margin // 2, margin - margin // 2), (0, 0)), constant_values=voxels.min())
    slices = ndimage.zoom(voxels, (1, 1, 500 / voxels.shape[2]), order=1)
    noise, large = np.random.default_rng(0).normal(0, 10, (512, 1024)), np.empty((512, 512, 500), np.int16, order="F")
    for index in range(500):
        plane = Image.fromarray(np.ascontiguousarray(slices[..., index])).resize((512, 512), Image.Resampling.BILINEAR)
        large[..., index] = np.asarray(plane) + noise[:, index : index + 512]
    affine = image.affine @ np.diag([*np.divide(voxels.shape, large.shape), 1])
    write_ct(nibabel.Nifti1Image(large, affine), folder / "ct_large.nii.gz")


def write_ct(image: nibabel.Nifti1Image, path: Path) -> None:
    content = memoryview(image.to_bytes())
    path.write_bytes(gzip.compress(content[:-CT_ENDING], 1) + gzip.compress(content[-CT_ENDING:], 0))


def make_boards(data: Path, folder: Path) -> None:
    """Write a patient's folder with one pathology report and one laboratory file, and one with ten of each."""
    rows = [row for row in read_rows(data / "pathology/dev.csv") if row["site"] == "colon"]
    laboratory = sorted((data / "labs/csv").glob("*.csv"))
    for size, count in (("small", 1), ("large", 10)):
        (patient := folder / f"board_{size}").mkdir(exist_ok=True)
        for number in range(count):
            shutil.copyfile(data / "pathology" / rows[number]["pathology"], patient / f"pathology_{number}.txt")
            shutil.copyfile(laboratory[0], patient / f"labs_{number}.csv")


def make_guidelines(documents: list[Path], folder: Path) -> None:
    """Write a guideline of 20 pages and one of 200, and libraries of 35 and of 350 documents."""
    prose = "\n\n".join(path.read_text(encoding="utf-8") for path in documents).replace("\n# ", "\n## ")
    for size, pages, step in (("small", 20, 10), ("large", 200, 1)):
        text = f"# Handbook\n\n{NOTE}\n#{prose[: pages * PAGE_CHARACTERS].rpartition('.')[0]}.\n"
        (folder / f"guideline_{size}.md").write_text(text, encoding="utf-8")
        (library := folder / f"library_{size}").mkdir(exist_ok=True)
        for path in documents[::step]:
            shutil.copyfile(path, library / path.name)


if __name__ == "__main__":
    make_samples(*map(Path, sys.argv[1:]))
