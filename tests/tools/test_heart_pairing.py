"""Studies that were turned, resized or mixed up give the right ejection fraction or none."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pydicom
import pytest
from PIL import Image
from scipy import ndimage

import dxgraph
from dxgraph.core.settings import Settings
from dxgraph.inputs.scans import Picture, Volume
from dxgraph.tools.artifacts import ArtifactStore
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.heart.declarations import ECHO_LABELS
from dxgraph.tools.heart.echo import outline_apical_views
from dxgraph.tools.heart.frames import Frame, Framing
from dxgraph.tools.heart.pairing import check_frames_belong_together
from dxgraph.tools.heart.segmentations import Segmentations
from dxgraph.tools.heart.simpson import ApicalView
from dxgraph.tools.heart.stack_pairing import check_stacks_belong_together, likeness
from dxgraph.tools.heart.ventricles import measure_ventricles
from dxgraph.tools.heart.views import basal_barriers, check_apex_is_up, check_no_aortic_valve
from dxgraph.tools.heart.volumes import outline_volumes
from dxgraph.tools.networks.window import Window
from tests.phantoms import apical_mask


@cache
def phases():
    return pydicom.examples.ybr_color.pixel_array[[19, 4]]


@pytest.fixture
def ctx(tmp_path):
    return ToolContext(Settings(), ArtifactStore(tmp_path), draw=False)


def measure(ctx, **frames):
    scans = {
        name: frame if isinstance(frame, Picture) else Picture(name=name, pixels=np.ascontiguousarray(frame))
        for name, frame in frames.items()
    }
    return measure_ventricles(ctx, outline_apical_views(ctx, None, a4c=None, a2c=None, **scans), None).details


def resized(pixels, scale):
    image = Image.fromarray(pixels)
    return np.asarray(image.resize((round(scale * image.width), round(scale * image.height))))


def saved_again(pixels):
    Image.fromarray(pixels).save(stream := io.BytesIO(), "JPEG", quality=90)
    return np.asarray(Image.open(stream))


def in_a_fan(pixels):
    """The sample's fan is too dark to show its shape, so this lights it."""
    rows, columns = np.indices(pixels.shape[:2])
    inside = (abs(columns - 170) < 0.8 * (rows - 15)) & (np.hypot(rows - 15, columns - 170) < 190)
    return (np.minimum(pixels, 235) + 20) * inside[..., None]


@pytest.mark.parametrize("turns", [(1, 1), (2, 2), (3, 3), (0, 1)])
def test_frames_of_a_clear_fan_are_turned_upright(ctx, turns):
    diastole, systole = map(in_a_fan, phases())
    upright = measure(ctx, a4c_ed=diastole, a4c_es=systole)["lvef"]
    turned = measure(ctx, a4c_ed=np.rot90(diastole, turns[0]), a4c_es=np.rot90(systole, turns[1]))["lvef"]
    assert turned == pytest.approx(upright, abs=0.5)


@pytest.mark.parametrize("turn", [np.flipud, np.rot90, lambda pixels: np.rot90(pixels, 3)])
def test_turned_frames_of_a_dark_fan_are_not_measured(ctx, turn):
    with pytest.raises(Unusable) as refusal:
        measure(ctx, a4c_ed=turn(phases()[0]), a4c_es=turn(phases()[1]))
    assert refusal.value.code == "apex_down"


@pytest.mark.parametrize(
    "spoil",
    [
        lambda pixels: resized(pixels, 0.8),
        lambda pixels: resized(pixels, 1.25),
        lambda pixels: np.pad(resized(pixels, 0.8), ((24, 24), (32, 32), (0, 0))),
        lambda pixels: pixels[:, ::-1],
    ],
    ids=["smaller", "larger", "smaller on the same screen", "mirrored"],
)
def test_a_systolic_frame_exported_another_way_is_refused(ctx, spoil):
    with pytest.raises(Unusable) as refusal:
        measure(ctx, a4c_ed=phases()[0], a4c_es=spoil(phases()[1]))
    assert refusal.value.code == "frames_mismatch"


@pytest.mark.parametrize("size", [(200, 128), (160, 160)], ids=["shorter", "narrower"])
def test_a_frame_squeezed_along_one_side_is_refused(size):
    rng = np.random.default_rng(0)
    shapes = 400 * ndimage.gaussian_filter(rng.normal(size=(160, 200)), 8)

    def frame(size):
        pixels = (128 + shapes + rng.normal(0, 10, shapes.shape)).clip(0, 255).astype(np.uint8)
        image = Image.fromarray(pixels).resize(size)
        picture = Picture(name="frame", pixels=np.asarray(image))
        return Frame(picture, Framing(np.s_[:, :], 1.0), image, Window.whole(picture.pixels.shape))

    check_frames_belong_together({"a4c_ed": frame((200, 160)), "a4c_es": frame((200, 160))}, None)
    with pytest.raises(Unusable, match="80% the size"):
        check_frames_belong_together({"a4c_ed": frame((200, 160)), "a4c_es": frame(size)}, None)


def test_frames_exchanged_between_two_similar_views_are_refused():
    rng = np.random.default_rng(0)

    def texture(sigma):
        field = ndimage.gaussian_filter(rng.normal(size=(160, 160)), sigma)
        return field / field.std()

    patient, views = texture(6), {view: texture(6) for view in ("a4c", "a2c")}

    def frame(view):
        pixels = (128 + 20 * patient + 8 * views[view] + 10 * texture(0.5)).clip(0, 255).astype(np.uint8)
        framing = Framing(np.s_[:, :], 1.0)
        return Frame(Picture(name=view, pixels=pixels), framing, framing.image(pixels), Window.whole(pixels.shape))

    frames = {f"{view}_{phase}": frame(view) for view in views for phase in ("ed", "es")}
    check_frames_belong_together(frames, None)
    with pytest.raises(Unusable, match="exchanged"):
        check_frames_belong_together(frames | {"a4c_es": frames["a2c_es"], "a2c_es": frames["a4c_es"]}, None)


def test_another_size_is_measured_when_the_headers_account_for_it(ctx):
    diastole, systole = (Picture(name="frame", pixels=in_a_fan(frame), spacing_mm=(1.0, 1.0)) for frame in phases())
    smaller = replace(systole, pixels=resized(systole.pixels, 0.8), spacing_mm=(1.25, 1.25))
    expected = measure(ctx, a4c_ed=diastole, a4c_es=systole)["lvef"]
    assert measure(ctx, a4c_ed=diastole, a4c_es=smaller)["lvef"] == pytest.approx(expected, abs=3)


@pytest.mark.parametrize("copy", [np.copy, saved_again])
@pytest.mark.parametrize("place", ["a4c_es", "a2c_ed"])
def test_one_picture_cannot_stand_for_two(ctx, place, copy):
    with pytest.raises(Unusable) as refusal:
        measure(ctx, **{"a4c_ed": phases()[0], "a4c_es": phases()[1], place: copy(phases()[0])})
    assert refusal.value.code == "same_frame"


def test_a_wall_that_loses_its_volume_shows_another_zoom(ctx):
    segmentations = Segmentations(ctx, ECHO_LABELS, "echo")
    for name, mask in (("a4c_ed", apical_mask(50, 170)), ("a4c_es", apical_mask(29, 120, wall=13))):
        segmentations.add_frame(name, Picture(name=name, pixels=np.zeros((*mask.shape, 3), np.uint8)), mask, 0.5)
        segmentations.add_spreads(name, [mask])
    with pytest.raises(Unusable, match="same zoom"):
        measure_ventricles(ctx, segmentations.finish(), None)


@pytest.mark.parametrize("in_memory", [False, True])
@pytest.mark.parametrize("second", ["first-id", "second-id"])
def test_scans_of_two_patients_are_refused_without_naming_them(tmp_path, in_memory, second):
    scans = {}
    for view, patient in (("a4c", "first-id"), ("a2c", second)):
        dataset = pydicom.examples.ybr_color
        dataset.PatientID = patient
        dataset.save_as(path := tmp_path / f"{view}.dcm")
        scans[view] = dataset if in_memory else path
    result = dxgraph.diagnose("heart", **scans)
    cause = "the same picture" if second == "first-id" else "different patients"
    assert result.status == "inconclusive" and cause in result.finding("lvef").reason
    assert not any(b"first-id" in path.read_bytes() for path in result.folder.rglob("*") if path.is_file())


def barriers(gap):
    mask = apical_mask(50, 170)
    grey = np.where(mask == 1, 10, 160)
    if gap:
        grey[195:250, 40:115] = 10
    return basal_barriers(grey, mask == 1, ApicalView.measure(mask == 1, mask == 2, (1, 1)))


@pytest.mark.parametrize(("start", "count"), [(0, 20), (5, 20), (13, 64)])
def test_a_gap_that_opens_in_systole_is_the_aortic_valve_and_a_steady_one_is_not(start, count):
    closed, gap = barriers(gap=False), barriers(gap=True)
    phase = (start + np.arange(count)) % 20
    sizes = np.interp(phase, [0, 8, 20], [100, 40, 100])
    with pytest.raises(Unusable, match="aortic valve"):
        check_no_aortic_valve([gap if 1 <= at < 8 else closed for at in phase], sizes, "cine")
    for steady in (closed, gap):
        check_no_aortic_valve([steady] * count, sizes, "cine")


def test_a_ventricle_that_lies_across_is_no_apical_view():
    mask = ndimage.rotate(apical_mask(50, 170), 75, order=0)
    with pytest.raises(Unusable, match="apical view"):
        check_apex_is_up(ApicalView.measure(mask == 1, mask == 2, (1, 1)), "frame")


def chest(seed):
    voxels = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(96, 80, 8)), (2, 2, 0))
    return Volume(name=f"chest {seed}", voxels=voxels, affine=np.diag([2.0, 2.0, 10.0, 1.0]))


def contracted(volume):
    voxels = volume.voxels.copy()
    voxels[30:60, 25:55] = chest(9).voxels[30:60, 25:55]
    return replace(volume, voxels=voxels)


@pytest.mark.parametrize(
    ("export", "steps"),
    [
        (lambda voxels: 50 * voxels + 7, np.eye(4)),
        (lambda voxels: voxels[14:, :-6], np.eye(4)),
        (lambda voxels: ndimage.zoom(voxels, (2, 2, 1)), np.diag([0.5, 0.5, 1, 1])),
        (lambda voxels: voxels.transpose(2, 1, 0)[::-1], np.eye(4)[[2, 1, 0, 3]] * [-1, 1, 1, 1]),
    ],
    ids=["other grey levels", "another crop", "finer pixels", "other axes"],
)
def test_mri_phases_may_be_stored_differently_if_the_headers_say_so(export, steps):
    systole = contracted(chest(0))
    systole = replace(systole, voxels=export(systole.voxels), affine=systole.affine @ steps)
    assert likeness(chest(0), systole) > 0.6
    check_stacks_belong_together(chest(0), systole)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda voxels: chest(0).voxels, "same_frame"),
        (lambda voxels: chest(1).voxels, "frames_mismatch"),
        (lambda voxels: ndimage.zoom(voxels, (0.8, 0.8, 1)), "frames_mismatch"),
        (lambda voxels: voxels[..., 2:], "frames_mismatch"),
        (np.zeros_like, "frames_mismatch"),
    ],
    ids=["the same phase", "another patient", "smaller", "slices missing", "blank"],
)
def test_mri_stacks_that_are_not_phases_of_one_cine_are_refused(ctx, spoil, code):
    systole = contracted(chest(0))
    with pytest.raises(Unusable) as refusal:
        outline_volumes(ctx, chest(0), replace(systole, voxels=spoil(systole.voxels)), None)
    assert refusal.value.code == code
