"""Measurements of analytic shapes, and the CT tools in a diagnosis."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import dxgraph
from dxgraph.inputs.scans import Volume
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.ct.measurements import MEASURES, Measurer
from dxgraph.tools.ct.regions import LabelImage, Located
from dxgraph.tools.ct.study import Study
from dxgraph.tools.registry import load_registry
from tests.inputs.builders import nifti
from tests.spatial.scenes import codes, outcome

IDS = ontology().ids
# Voxel sizes, and the tilt of the grid in degrees.
GRIDS = [((1.5, 1.5, 1.5), (0, 0, 0)), ((0.9, 1.3, 4.0), (0, 0, 0)), ((1.2, 1.6, 3.0), (14, -9, 20))]


def grid(voxel, tilt=(0, 0, 0), field=(130, 130, 130)):
    """An affine, and each voxel's place in the patient."""
    shape, affine = np.rint(np.divide(field, voxel)).astype(int), np.eye(4)
    affine[:3, :3] = Rotation.from_euler("xyz", tilt, degrees=True).as_matrix() * voxel
    affine[:3, 3] = -affine[:3, :3] @ (shape / 2 - 0.3)
    return affine, np.moveaxis(np.indices(shape, np.float32), 0, -1) @ affine[:3, :3].T + affine[:3, 3]


def measurer(mask, affine, name):
    study = Study.of_volume(Volume(name="phantom", voxels=np.where(mask, 55, -1000).astype(np.int16), affine=affine))
    return Measurer(study, Located(LabelImage(study.stacked(mask * np.uint8(IDS[name]))), exact=True))


def tube(points, direction, diameter):
    direction = np.divide(direction, np.linalg.norm(direction))
    return np.linalg.norm(points - (points @ direction)[..., None] * direction, axis=-1) <= diameter / 2


@pytest.mark.parametrize(("voxel", "tilt"), GRIDS)
def test_a_tilted_ellipsoid_is_measured_within_2_percent_or_one_voxel(voxel, tilt):
    affine, points = grid(voxel, tilt)
    radii, turn = np.array([24, 35, 52]), Rotation.from_euler("xyz", (25, 15, 40), degrees=True).as_matrix()
    measure = measurer(np.square(points @ turn / radii).sum(axis=-1) <= 1, affine, "spleen").measure
    extents, normal = 2 * np.linalg.norm(turn * radii, axis=1), affine[:3, 2] / voxel[2]
    assert measure("spleen", "volume").value == pytest.approx(4 / 3 * np.pi * radii.prod() / 1000, rel=0.02)
    section = np.pi * radii.prod() / np.linalg.norm(normal @ turn * radii)
    assert measure("spleen", "area").value == pytest.approx(section, rel=0.02)
    assert measure("spleen", "hu").value == 55
    for name, truth, size in zip(("transverse", "anteroposterior", "craniocaudal"), extents, voxel, strict=True):
        assert measure("spleen", name).value == pytest.approx(truth, rel=0.02, abs=size)
    assert measure("spleen", "length").value == pytest.approx(104, rel=0.02, abs=max(voxel))


@pytest.mark.parametrize(("voxel", "tilt"), GRIDS)
@pytest.mark.parametrize(("direction", "diameter"), [((0, 0, 1), 31), ((1, 0.4, 1.2), 22), ((1, 0.3, 0.1), 13)])
def test_a_vessels_diameter_is_its_calibre_however_it_runs(voxel, tilt, direction, diameter):
    affine, points = grid(voxel, tilt, (90, 90, 90))
    measure = measurer(tube(points, direction, diameter), affine, "aorta").measure
    assert measure("aorta", "diameter").value == pytest.approx(diameter, abs=max(voxel[:2]))
    assert measure("aorta", "transverse_diameter").value < 1.45 * diameter


def abdomen(folder, *, spleen_mm=90, aorta_mm=20, liver_hu=60, blood_hu=45, slices=slice(None)):
    affine, points = grid((3, 3, 4), field=(330, 180, 240))
    shapes = {
        "liver": (np.square((points - (80, 0, 20)) / (60, 60, 70)).sum(axis=-1) <= 1, liver_hu),
        "spleen": (np.square((points - (-100, -20, 10)) / (20, 35, spleen_mm / 2)).sum(axis=-1) <= 1, blood_hu + 7),
        "aorta": (tube(points - (-15, -20, 0), (0, 0, 1), aorta_mm) & (points[..., 2] > -90), blood_hu),
    }
    values = np.where(np.square(points[..., :2] / (160, 85)).sum(axis=-1) <= 1, -90, -1000).astype(np.int16)
    labels = np.zeros(values.shape, np.uint8)
    for name, (inside, hounsfield) in shapes.items():
        values[inside], labels[inside] = hounsfield, IDS[name]
    return {
        "ct": nifti(folder / "ct.nii", values[..., slices], affine),
        "mask": nifti(folder / "labels.nii", labels[..., slices], affine),
    }


UPPER_HALF = slice(28, None)


@pytest.mark.parametrize(
    ("condition", "question", "scene", "expected"),
    [
        ("splenomegaly", "Is the spleen enlarged?", {}, False),
        ("splenomegaly", "Any splenomegaly?", {"spleen_mm": 150}, True),
        ("splenomegaly", "Is the spleen enlarged?", {"slices": UPPER_HALF}, None),
        ("splenomegaly", "Is the spleen enlarged?", {"spleen_mm": 210, "slices": slice(20, None)}, True),
        ("aortic aneurysm", "Is there an AAA?", {}, False),
        ("aortic aneurysm", "Is the aorta aneurysmal?", {"aorta_mm": 40}, True),
        ("aortic aneurysm", "Is there an AAA?", {"slices": UPPER_HALF}, None),
        ("hepatic steatosis", "Is the liver fatty?", {}, False),
        ("hepatic steatosis", "Is the liver fatty?", {"liver_hu": 30}, True),
        ("hepatic steatosis", "Is the liver fatty?", {"liver_hu": 44, "blood_hu": 52}, True),
        ("hepatic steatosis", "Is the liver fatty?", {"liver_hu": 80, "blood_hu": 140}, None),
    ],
)
def test_a_diagnosis_and_a_question_run_the_same_plan(tmp_path, condition, question, scene, expected):
    inputs = abdomen(tmp_path, **scene)
    diagnosed = dxgraph.diagnose(condition, inputs["ct"], mask=inputs["mask"])
    asked = dxgraph.ask(inputs["ct"], question, mask=inputs["mask"])
    assert (diagnosed.answer, asked.answer) == (expected, expected) and diagnosed.status == asked.status != "failed"
    assert [(f.name, f.value) for f in asked.findings] == [(f.name, f.value) for f in diagnosed.findings]


def test_steatosis_is_not_assessed_on_a_contrast_scan(tmp_path):
    result = dxgraph.diagnose("hepatic steatosis", **abdomen(tmp_path, liver_hu=35, blood_hu=140))
    assert {finding.status for finding in result.findings} == {"not_assessed"} and "contrast_scan" in codes(result)


def test_a_structure_that_the_scan_cuts_off_decides_only_what_a_bound_can(tmp_path):
    inputs = abdomen(tmp_path, slices=UPPER_HALF)
    expected = {
        "Is the liver volume above 1,000 mL?": "cut_off",
        "Is the liver volume below 1,000 mL?": "cut_off",
        "Is the liver volume above 500 mL?": True,
        "Is the liver volume below 500 mL?": False,
        "Is the liver larger than the spleen?": "cut_off",
        "What is the liver to spleen volume ratio?": "cut_off",
        "Is the liver fully included?": False,
        "Is the liver attenuation above 50 HU?": True,
    }
    assert {text: outcome(dxgraph.ask(inputs["ct"], text, mask=inputs["mask"])) for text in expected} == expected
    result = dxgraph.ask(inputs["ct"], "Liver volume?", mask=inputs["mask"])
    assert "is at least" in result.verdict and result.finding("liver").bound == ">="


def test_differences_ratios_lists_and_positions(tmp_path):
    inputs = abdomen(tmp_path)
    expected = {
        "Liver minus spleen attenuation?": 8,
        "How much less dense is the spleen than the liver?": 8,
        "What is the spleen-to-liver attenuation ratio?": 0.867,
        "Is the spleen more than 5 HU lower than the liver?": True,
        "What is visible?": "liver, spleen, aorta",
        "Which side of the aorta is the spleen on?": "patient_left",
        "Where is the liver relative to the spleen?": "patient_right, anterior, superior",
        "Is the spleen normal in size?": True,
        "What are the dimensions of the spleen?": "craniocaudal 92.0 mm, anteroposterior 69.0 mm, transverse 42.0 mm",
        "Express the splenic attenuation as a percentage of the liver's.": 86.67,
        "Subtract the liver attenuation from the spleen attenuation.": -8,
        "Do the liver and spleen differ by more than 5 HU?": True,
        "Is the combined volume of the liver and spleen over 1,100 mL?": True,
    }
    assert {text: outcome(dxgraph.ask(inputs["ct"], text, mask=inputs["mask"])) for text in expected} == expected


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("craniocaudal length of the spleen", "spleen_craniocaudal_length"),
        ("maximum abdominal aortic diameter", "abdominal_aorta_calibre"),
        ("liver attenuation on unenhanced CT", "liver_unenhanced_attenuation"),
        ("liver-to-spleen attenuation ratio", "liver_to_spleen_attenuation_ratio"),
        ("total kidney volume", "kidneys_volume"),
        *((phrase, None) for phrase in ("aortic valve area", "renal length", "liver lesion diameter", "heart rate")),
        *((phrase, None) for phrase in ("splenic vein diameter", "minimum aortic diameter", "hip height ratio")),
    ],
)
def test_a_guidelines_phrase_finds_its_measurement(phrase, name):
    found = load_registry().find(phrase)
    assert (found and found[0].name) == name


def test_every_measure_of_every_structure_is_found_by_its_own_name():
    find = load_registry().find
    for name, structure in ontology().structures.items():
        for measure, declared in MEASURES.items():
            quantity, step = find(f"{declared.label} of the {structure.label}")
            same = "calibre" if structure.tubular and measure == "diameter" else measure
            assert step.options == {"structure": name, "measure": same} and find(quantity.name) == (quantity, step)


@pytest.mark.parametrize("condition", ["splenomegaly", "aortic aneurysm", "hepatic steatosis", "cardiomegaly"])
def test_the_shipped_plan_is_what_the_planner_makes_of_the_note(condition):
    assert dxgraph.plan(condition) == dxgraph.plan(condition, fresh=True)
