"""Simpson's discs on drawn sections, finding a beat, and the bundled model on a real cine."""

import numpy as np
import pydicom
import pytest
from PIL import Image
from pydicom.data import get_testdata_file

import dxgraph
from dxgraph.core.settings import Settings
from dxgraph.inputs.scans import Picture
from dxgraph.tools.artifacts import ArtifactStore
from dxgraph.tools.context import ToolContext
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.heart.beats import find_beat, search_beat
from dxgraph.tools.heart.declarations import ECHO_LABELS
from dxgraph.tools.heart.segmentations import Segmentations
from dxgraph.tools.heart.ventricles import measure_ventricles
from tests.phantoms import apical_mask, ellipsoid_ml

CINE = get_testdata_file("examples_ybr_color.dcm", download=False)


def measure(tmp_path, **masks):
    ctx = ToolContext(Settings(), ArtifactStore(tmp_path), draw=False)
    segmentations = Segmentations(ctx, ECHO_LABELS, "echo")
    for name, mask in masks.items():
        segmentations.add_frame(name, Picture(name=name, pixels=np.zeros((*mask.shape, 3), np.uint8)), mask, 0.5)
    outcome = measure_ventricles(ctx, segmentations.finish(), None)
    return outcome.details, {warning.code for warning in outcome.warnings}


@pytest.mark.parametrize("angle", [0, 25])
def test_biplane_volume_of_half_an_ellipsoid(tmp_path, angle):
    measures, codes = measure(tmp_path, a4c_ed=apical_mask(50, 170, angle=angle), a2c_ed=apical_mask(42, 170))
    assert measures["edv"] == pytest.approx(2 / 3 * np.pi * 25 * 21 * 85 / 1000, rel=0.02)
    assert measures["lv_mass"] == pytest.approx(1.05 * (2 / 3 * np.pi * (33 * 29 * 93 - 25 * 21 * 85)) / 1000, rel=0.05)
    assert (measures["lvedd"], measures["wall_thickness"]) == pytest.approx((46, 8), abs=0.8)
    assert not codes


def test_one_view_is_single_plane_and_without_spacing_only_the_fraction(tmp_path):
    for phase, size in (("ed", (50, 170)), ("es", (36, 150))):
        Image.fromarray(apical_mask(*size)).save(tmp_path / f"{phase}.png")
    masks = {"mask_ed": tmp_path / "ed.png", "mask_es": tmp_path / "es.png"}
    scaled, bare = dxgraph.diagnose("heart", **masks, spacing_mm=0.5), dxgraph.diagnose("heart", **masks)
    assert scaled.finding("edv").value == pytest.approx(ellipsoid_ml(25, 85, half=True), rel=0.02)
    assert "single_plane" in {warning.code for warning in scaled.warnings}
    assert [found.name for found in bare.findings if found.status != "not_assessed"] == ["lvef"]
    assert bare.finding("lvef").value == pytest.approx(100 * (1 - 36**2 * 150 / (50**2 * 170)), abs=1)


def test_an_apical_wall_is_at_most_borderline(tmp_path):
    Image.fromarray(apical_mask(50, 170, wall=36)).save(mask := tmp_path / "ed.png")
    wall = dxgraph.diagnose("heart", mask_ed=mask, spacing_mm=0.5).finding("wall_thickness")
    assert (round(wall.value), wall.status) == (18, "uncertain")


def test_long_axes_that_disagree(tmp_path):
    assert measure(tmp_path, a4c_ed=apical_mask(50, 170), a2c_ed=apical_mask(50, 135))[1] == {"axes_disagree"}
    with pytest.raises(Unusable, match="long axes disagree"):
        measure(tmp_path, a4c_ed=apical_mask(50, 170), a2c_ed=apical_mask(50, 90))


def test_a_view_that_is_cut_off_leaves_the_other(tmp_path):
    measures, codes = measure(tmp_path, a4c_ed=apical_mask(50, 170), a2c_ed=apical_mask(30, 170)[110:])
    assert measures["edv"] == pytest.approx(ellipsoid_ml(25, 85, half=True), rel=0.02)
    assert codes == {"cavity_cut_off", "single_plane"}


def test_a_gap_in_the_wall(tmp_path):
    mask = apical_mask(50, 170)
    mask[120:170, :150][mask[120:170, :150] == 2] = 0
    assert "broken_ring" in measure(tmp_path, a4c_ed=mask)[1]


def test_a_beat_is_whole_only_if_the_cine_shows_the_cavity_turn():
    frames = np.arange(30)
    assert find_beat(70 - 30 * np.cos((frames - 4) / 5), "late start").whole
    assert not find_beat(70 + 30 * np.cos(frames / 12), "early end").whole


def test_the_beat_is_found_wherever_the_cine_starts():
    frames = np.arange(70)
    beat = find_beat(100 + 30 * np.cos(2 * np.pi * (frames + 8) / 30), "cine")
    assert (beat.diastole % 30, beat.systole - beat.diastole, beat.whole) == (22, 15, True)
    assert not find_beat(np.linspace(130, 90, 12), "cine").whole


@pytest.mark.parametrize("start", [0, 3, 8])
@pytest.mark.parametrize(("period", "count", "most_measured"), [(30, 30, 21), (24, 64, 38), (8, 40, 40), (12, 12, 12)])
def test_skipping_frames_finds_the_same_sizes(period, count, most_measured, start):
    sizes = np.interp((np.arange(count) - start) % period / period, [0, 0.375, 0.7, 1], [100, 40, 85, 100])
    measured = []
    beat, _ = search_beat(lambda frame: measured.append(frame) or sizes[frame], count, "cine")
    assert (sizes[beat.diastole], sizes[beat.systole]) == (sizes.max(), sizes.min())
    assert len(measured) == len(set(measured)) <= most_measured


@pytest.mark.parametrize("sizes", [np.tile([100.0, 20, 90, 10, 95], 6), np.repeat([100.0, 0], 10), np.ones(3)])
def test_a_curve_that_is_no_heartbeat(sizes):
    with pytest.raises(Unusable):
        find_beat(sizes, "cine")


def test_a_real_cine_whose_calibration_does_not_fit():
    result = dxgraph.diagnose("heart", CINE)
    assert 20 < result.finding("lvef").value < 80
    assert [found.name for found in result.findings if found.value is not None] == ["lvef"]
    assert any(figure.axes for figure in result.figures)
    dataset = pydicom.dcmread(CINE)
    written = "".join((result.folder / name).read_text("utf-8") for name in ("result.json", "report.html"))
    assert f'"{dataset.PatientID}"' not in written and dataset.SOPInstanceUID not in written


def test_a_photograph_is_no_echo(photograph):
    result = dxgraph.diagnose("heart", a4c_ed=photograph, a4c_es=photograph, modality="echo")
    assert result.status == "inconclusive"
    assert "looks like a fundus photograph" in result.finding("lvef").reason
