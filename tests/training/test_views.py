"""The views that a segmenter learns from, and the channels beside an image's own."""

import nibabel
import numpy as np
import pytest
from PIL import Image

from dxgraph.core.errors import InputError
from dxgraph.core.settings import Settings
from dxgraph.tools.networks.channels import as_input, own_image
from dxgraph.tools.networks.specs import SegmenterSpec
from dxgraph.tools.networks.window import Window, cut
from tests.training.drawn import write_manifest

torch = pytest.importorskip("torch")

from dxgraph.training.segmenter_data import OutlineOptions, gather  # noqa: E402
from dxgraph.training.segmenter_fit import region_loss  # noqa: E402
from dxgraph.training.views import Example, Views, sample  # noqa: E402


@pytest.mark.parametrize("window", [Window(90, 120, 40), Window(90, 120, 170), Window(10, 230, 100)], ids=str)
def test_an_unwarped_view_is_what_inference_cuts(window):
    rows, columns = np.indices((180, 240))
    image = Image.fromarray((128 + 60 * np.sin(rows / 9) + 60 * np.cos(columns / 11)).astype(np.uint8))
    axis = (np.arange(64, dtype=np.float32) + 0.5) / 32 - 1
    bands, inside = sample([image], window, np.stack(np.meshgrid(axis, axis)))
    pixels, cut_inside = cut(image, window, 64)
    assert (inside != cut_inside).mean() < 0.03
    assert abs(bands[0] - pixels[..., 0])[inside & cut_inside].mean() < 1.5


@pytest.mark.parametrize(("channels", "context"), [(1, {}), (2, {"paired": True}), (3, {"context_mm": 10})])
def test_targets_stay_on_what_they_label(channels, context):
    spec = SegmenterSpec(size=64, channels=channels, regions={"spot": (1,)}, modality="mri", **context)
    spot = Image.fromarray((np.hypot(*(np.indices((100, 120)) - [[[40]], [[70]]])) < 15).astype(np.uint8) * 255)
    views = Views([Example(as_input(spec, spot), {"spot": spot}, "patient")], spec, locating=False)
    pixels, targets, _ = views.batch(20, np.random.default_rng(0))
    for own, target in zip(pixels[:, 1 if spec.context_mm else 0], targets[:, 0], strict=True):
        brightest = own >= np.sort(own, axis=None)[-round(target.sum())]
        assert (target[brightest] > 0.5).mean() > 0.9


@pytest.fixture
def stacks(tmp_path):
    """Two phases of five slices, 5 mm apart. A slice's grey tells its place, which runs backwards in the second."""
    row = {"id": "a"}
    for phase, greys in (("ed", [0, 1, 2, 3, 4]), ("es", [4, 3, 2, 1, 0])):
        for column, values in ((f"volume_{phase}", greys), (f"ref_mask_{phase}", [1] * 5)):
            voxels = np.tile(np.array(values, np.uint8), (32, 32, 1))
            nibabel.save(nibabel.Nifti1Image(voxels, np.diag([1, 1, 5, 1])), tmp_path / f"{column}.nii")
            row[column] = f"{column}.nii"
    return write_manifest(tmp_path / "stacks.csv", [row])


def test_a_slice_comes_with_its_neighbours_and_its_other_phase(stacks, tmp_path):
    options = OutlineOptions(context_mm=10, paired=True, modality="mri")
    material = gather(stacks, tmp_path / "out", options, Settings(), usual_size=32)
    places = [[round(grey / 63.75) for grey in example.image.getpixel((9, 9))] for example in material.learnt]
    assert places[:5] == [[0, 0, 2, 4], [0, 1, 3, 3], [0, 2, 4, 2], [1, 3, 4, 1], [2, 4, 4, 0]]
    assert own_image(material.spec, material.learnt[4].image).getpixel((9, 9)) == 255


def test_pairs_need_two_columns(stacks, tmp_path):
    with pytest.raises(InputError, match="two segmented columns"):
        gather(stacks, tmp_path / "out", OutlineOptions(paired=True, column="volume_ed"), Settings(), usual_size=32)


def test_pooled_dice_charges_alike_for_a_false_slice_and_a_missed_one():
    def loss(found, there):
        logits, targets = (torch.zeros(4, 1, 32, 32) for _ in range(2))
        logits[:found, :, :8, :8], targets[:there, :, :8, :8] = 1, 1
        return region_loss(20 * logits - 10, targets, torch.ones(4, 1), pooled=True).item()

    assert loss(found=3, there=2) == pytest.approx(loss(found=2, there=3), rel=0.02)
