"""The segmenter's measurements against those of the true masks, and the CPU time of each path."""

import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import nibabel
import numpy as np
from arguments import parser_for
from PIL import Image
from scipy import ndimage

import dxgraph
from dxgraph.core.settings import load_settings
from dxgraph.inputs.images import read_scan
from dxgraph.inputs.manifests import read_manifest
from dxgraph.inputs.scans import Picture, Volume
from dxgraph.tools.artifacts import ArtifactStore
from dxgraph.tools.context import ToolContext
from dxgraph.tools.ct.localisers import Segmenter
from dxgraph.tools.ct.measurements import Measurer
from dxgraph.tools.ct.study import Study
from dxgraph.tools.ct.user_masks import UserMask
from dxgraph.tools.declarations import Unusable
from dxgraph.training.cards import show_interval, with_interval

ORGANS = ("liver", "spleen", "kidney_left", "kidney_right")
ON_SLICES = [
    (name, measure) for name in ORGANS for measure in ("area", "diameter", "anteroposterior", "transverse", "hu")
]
ON_SLICES += [(name, "calibre") for name in ("aorta", "inferior_vena_cava", "portal_vein_and_splenic_vein")]
ON_VOLUMES = [(name, measure) for name in ("liver", "spleen") for measure in ("volume", "craniocaudal", "hu")]
ON_VOLUMES += [("aorta", "calibre")]


def as_dicom_would_give(path: Path, spacing: float) -> Picture:
    """Give a windowed, upright picture its orientation and its Hounsfield units within the window."""
    grey = np.asarray(Image.open(path).convert("L"))
    values = grey * np.float32(400 / 255) - 150
    affine = np.diag([-spacing, -spacing, 1, 1])
    pixels = np.repeat(grey[..., None], 3, axis=2)
    return Picture(
        name=path.name, modality="ct", pixels=pixels, values=values, spacing_mm=(spacing,) * 2, affine=affine
    )


def compared(
    ctx: ToolContext, study: Study, mask: Path, wanted: list[tuple[str, str]]
) -> dict[tuple[str, str], tuple[float, float]]:
    """Return the true and the measured value of each quantity that both have."""
    measurers = [Measurer.of(study, localiser.locate(study)) for localiser in (UserMask(ctx, mask), Segmenter(ctx))]
    found = {}
    for name, measure in wanted:
        try:
            truth, measured = (measurer.measure(name, measure).value for measurer in measurers)
        except Unusable:
            continue
        found[name, measure] = truth, measured
    return found


def errors(data: Path, ctx: ToolContext) -> None:
    pairs = defaultdict(list)
    for row in read_manifest(data / "ct/dev.csv"):
        study = Study.of(as_dicom_would_give(row.path("image"), float(row.cells["spacing_mm"])))
        try:
            for (name, measure), values in compared(ctx, study, row.path("ref_mask"), ON_SLICES).items():
                pairs[measure, "organs" if name in ORGANS else name].append((row.cells["patient"], *values))
        except Unusable as refusal:
            print(f"{row.id}: {refusal.reason}")
    for key, rows in pairs.items():
        patients, truth, measured = (np.array(column) for column in zip(*rows, strict=True))
        error = np.abs(measured - truth)
        median = with_interval(lambda drawn, error=error: float(np.median(error[drawn])), list(patients))
        print(
            f"{key}: n {len(rows)}, median error {show_interval(median)} ({np.median(error / np.abs(truth)):.1%}), "
            f"90th percentile {np.percentile(error, 90):.1f}, bias {np.mean(measured - truth):.1f}"
        )
    series = read_scan(data / "ct/raw/ts_b_dicom")
    assert isinstance(series, Volume)
    for key, values in compared(ctx, Study.of(series), data / "ct/raw/ts_b_mask.nii.gz", ON_VOLUMES).items():
        print(f"ts_b {key}: true {values[0]:.1f}, measured {values[1]:.1f}")


def timed(title: str, run: Callable[[], dxgraph.Result]) -> None:
    started = time.process_time()
    result = run()
    print(f"{title}: {time.process_time() - started:.2f} CPU s; {result.verdict}", flush=True)


def times(data: Path, scratch: Path) -> None:
    small, large = data / "ct/raw/ts_a_ct.nii.gz", scratch / "large.nii"
    scan, zoom = nibabel.load(small), np.array([512 / 122, 512 / 122, 3])
    voxels = ndimage.zoom(scan.get_fdata(dtype=np.float32), zoom, order=1, output=np.int16)
    nibabel.save(nibabel.Nifti1Image(voxels, scan.affine @ np.diag([*(1 / zoom), 1])), large)
    dxgraph.ask(data / "ct/raw/ts_a_short_ct.nii.gz", "Is the spleen enlarged?")  # loads the models
    for path in (small, large):
        print(nibabel.load(path).shape)
        timed("  first question", lambda path=path: dxgraph.ask(path, "What is the volume of the liver?"))
        for question in ("Craniocaudal length of the liver?", "Aortic calibre?", "What is visible?"):
            timed(f"  then {question}", lambda path=path, question=question: dxgraph.ask(path, question))
        for condition in ("splenomegaly", "aortic aneurysm", "hepatic steatosis"):
            timed(f"  then {condition}", lambda path=path, condition=condition: dxgraph.diagnose(condition, path))


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--only", choices=["errors", "times"])
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.only != "times":
            errors(arguments.data, ToolContext(load_settings(), ArtifactStore(Path(folder))))
        if arguments.only != "errors":
            times(arguments.data, Path(folder))


if __name__ == "__main__":
    main()
