"""Volumes, mass and diameters of analytic shells."""

import nibabel
import numpy as np
import pytest

import dxgraph
from dxgraph.tools.heart.volumes import without_strays
from tests.phantoms import ellipsoid_ml, shell

COARSE = (1.5, 1.5, 3)


def heart(tmp_path, diastole=(25, 45, 9), systole=(17, 39, 13), inputs=None, **shape):
    shape = {"spacing": COARSE} | shape
    masks = {
        f"mask_{phase}": shell(tmp_path / f"{phase}.nii", *size, **shape)
        for phase, size in (("ed", diastole), ("es", systole))
    }
    return dxgraph.diagnose("heart", **masks, **{"modality": "mri"} | (inputs or {}))


def codes(result):
    return {warning.code for warning in result.warnings}


@pytest.mark.parametrize(
    ("spacing", "tilt", "half"),
    [
        ((1, 1, 1), (0, 0), False),
        ((0.9, 1.4, 2.5), (35, 20), False),
        ((2.5, 1.1, 1.3), (70, -40), False),
        ((1.5, 1.5, 5), (12, 8), False),
        ((1.2, 1.6, 2), (30, 25), True),
        ((1.2, 1.6, 2), (200, 10), True),
    ],
)
def test_tilted_shells_with_unequal_voxels(tmp_path, spacing, tilt, half):
    long = 1.8 if half else 1
    result = heart(tmp_path, (25, 45 * long, 9), (17, 39 * long, 13), spacing=spacing, tilt=tilt, half=half)
    values = {finding.name: finding.value for finding in result.findings}
    edv, esv = ellipsoid_ml(25, 45 * long, half), ellipsoid_ml(17, 39 * long, half)
    assert values["edv"] == pytest.approx(edv, rel=0.02)
    assert values["esv"] == pytest.approx(esv, rel=0.02)
    assert values["lvef"] == pytest.approx(100 * (1 - esv / edv), abs=1)
    assert values["lv_mass"] == pytest.approx(1.05 * (ellipsoid_ml(34, 45 * long + 9, half) - edv), rel=0.02)
    assert (values["lvedd"], values["lvesd"]) == pytest.approx((50, 34), abs=min(spacing))
    assert values["wall_thickness"] == pytest.approx(9, abs=1.5)


def test_the_same_heart_stored_another_way_measures_the_same(tmp_path):
    before = heart(tmp_path, tilt=(30, 10))
    for phase in ("ed", "es"):
        image = nibabel.load(tmp_path / f"{phase}.nii").as_reoriented([[2, -1], [0, 1], [1, -1]])
        nibabel.save(image, tmp_path / f"{phase}_turned.nii")
    after = dxgraph.diagnose(
        "heart", mask_ed=tmp_path / "ed_turned.nii", mask_es=tmp_path / "es_turned.nii", modality="mri"
    )
    measured = {found.name: found.value for found in before.findings if found.value}
    assert {found.name: found.value for found in after.findings if found.value} == pytest.approx(measured, rel=0.01)


def test_indexed_values_need_a_believable_height_and_weight(tmp_path):
    result = heart(tmp_path, inputs={"height_cm": 180, "weight_kg": 80})
    assert result.finding("edv_index").value == pytest.approx(result.finding("edv").value / 2, abs=0.1)
    assert result.answer is False
    for inputs in ({}, {"height_cm": 1.8, "weight_kg": 80}, {"height_cm": 180, "weight_kg": 80000}):
        result = heart(tmp_path, inputs=inputs)
        assert {result.finding(name).status for name in ("edv_index", "lv_mass_index")} == {"not_assessed"}
        assert ("implausible_input" in codes(result)) == bool(inputs)


@pytest.mark.parametrize(("sex", "status"), [("M", "normal"), ("female", "abnormal"), (None, "uncertain")])
def test_between_the_sexes_limits(tmp_path, sex, status):
    result = heart(tmp_path, systole=(18.4, 39, 12), labels=(1, 2), inputs={"modality": "echo", "sex": sex})
    assert 52 < result.finding("lvef").value < 54
    assert (result.finding("lvef").status, result.groups["modality"]) == (status, "echo3d")


@pytest.mark.parametrize(
    ("diastole", "systole", "pattern"),
    [((25, 45, 18), (15, 38, 22), "hypertrophic"), ((34, 52, 8), (31, 50, 9), "reduced left ventricular function")],
)
def test_the_pattern_is_named(tmp_path, diastole, systole, pattern):
    result = heart(tmp_path, diastole, systole)
    assert result.answer is True
    assert pattern in " ".join(result.rationale)


def test_swapped_phases_are_put_right_with_a_warning(tmp_path):
    result = heart(tmp_path, (17, 39, 13), (25, 45, 9))
    assert result.finding("lvef").value == pytest.approx(60, abs=1)
    assert "swapped_phases" in codes(result)


def test_a_broken_ring_costs_the_mass_but_not_the_volumes(tmp_path):
    def without_a_quadrant(mask):
        mask[50:, 50:][mask[50:, 50:] == 2] = 0
        return mask

    result = heart(tmp_path, edit=without_a_quadrant)
    assert (result.finding("lv_mass").status, result.finding("lvef").status) == ("not_assessed", "normal")
    assert "broken_ring" in codes(result)


@pytest.mark.parametrize("crop", [np.s_[42:], np.s_[:, :, 20:37]], ids=["side", "both ends"])
def test_a_cavity_cut_off_is_not_measured(tmp_path, crop):
    result = heart(tmp_path, edit=lambda mask: mask[crop].copy())
    assert (result.status, codes(result)) == ("inconclusive", {"cavity_cut_off"})


def test_an_impossible_volume_is_not_measured(tmp_path):
    result = heart(tmp_path, (8, 14, 4), (6, 12, 5))
    assert (result.status, codes(result)) == ("inconclusive", {"impossible_volume"})


def test_labels_that_could_mean_two_things_are_an_error(tmp_path):
    assert "label 1 is the LV cavity in echo" in heart(tmp_path, inputs={"modality": None}).error
    assert "surrounds the myocardium" in heart(tmp_path, labels=(2, 1), inputs={"modality": "echo"}).error
    named = heart(tmp_path, labels=(2, 1), inputs={"modality": "echo", "labels": {"cavity": 2, "myocardium": 1}})
    assert named.finding("lvef").value == pytest.approx(60, abs=1)


def test_the_mri_model_is_never_run_on_echo(tmp_path):
    speckle = np.random.default_rng(0).rayleigh(40, (60, 60, 60)).astype(np.float32)
    nibabel.save(nibabel.Nifti1Image(speckle, np.eye(4)), volume := tmp_path / "echo.nii")
    result = dxgraph.diagnose("heart", volume_ed=volume, volume_es=volume, modality="echo")
    assert result.status == "inconclusive"
    assert "no model ships" in result.finding("lvef").reason
    assert dxgraph.diagnose("heart", volume_ed=volume, volume_es=volume).status == "inconclusive"


def test_your_own_masks_have_no_error(tmp_path):
    result = heart(tmp_path, inputs={"height_cm": 180, "weight_kg": 80})
    assert result.finding("edv_index").value and not any(found.error for found in result.findings)


def test_a_second_cavity_is_dropped_but_a_pocket_at_the_apex_is_kept():
    stack = np.zeros((6, 20, 40), np.uint8)
    stack[:, 2:18, 2:18] = stack[5, 2:18, 18:34] = 2
    stack[:3, 5:15, 5:15] = stack[4, 8:12, 8:12] = 3
    expected = stack == 3
    stack[5, 5:15, 22:30] = 3
    assert ((without_strays(stack, {"myocardium": 2, "cavity": 3}) == 3) == expected).all()
