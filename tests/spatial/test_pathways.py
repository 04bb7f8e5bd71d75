"""With the true outlines given, every answer is exact."""

import numpy as np
import pytest
from PIL import Image

import dxgraph
from dxgraph.graph.intake import READERS
from dxgraph.tools.ct.anatomy.ontology import ontology
from dxgraph.tools.networks.body import POSES
from tests.inputs.builders import nifti, reoriented
from tests.inputs.forms import LOSSLESS_VOLUMES
from tests.spatial import scenes
from tests.spatial.scenes import agrees, codes, outcome


def check(inputs, expected, **more):
    answers = {question: outcome(dxgraph.ask(question=question, **inputs, **more)) for question in expected}
    assert [(question, one) for question, one in answers.items() if not agrees(one, expected[question])] == []


def test_image_sides_on_a_picture(tmp_path):
    expected = {
        "Is the liver left of the spleen?": True,
        "Is the liver to the right of the spleen?": False,
        "The liver is not left of the spleen.": False,
        "Is the left kidney to the right of the right kidney?": True,
        "Is the stomach above the aorta?": True,
        "Is the stomach below the aorta?": False,
        "Which is further right, the liver or the spleen?": "spleen",
        "Are the kidneys below the liver?": True,
        "Are the kidneys left of the aorta?": False,
        "The kidneys are not left of the aorta.": "ambiguous_structure",
        "Is the liver above the spleen?": "too_close",
        "Is the liver left of the hepar?": "same_structure",
        "Is the left kidney left of the kidneys?": "same_structure",
        "Is the kidney above the liver?": "ambiguous_structure",
        "Is the appendix above the liver?": "unknown_structure",
        "Is the liver healthy?": "unsupported_question",
    }
    check(scenes.picture(tmp_path), expected)


@pytest.mark.parametrize("pose", POSES)
def test_sides_follow_the_image_however_it_is_turned(tmp_path, pose):
    labels = pose.apply(scenes.abdomen()[1][scenes.SHOWN])
    (y, x), (other_y, other_x) = (np.argwhere(labels == label).mean(axis=0) for label in (3, 6))
    expected = {
        "Is the left kidney left of the stomach?": bool(x < other_x),
        "Is the left kidney above the stomach?": bool(y < other_y),
    }
    check(scenes.picture(tmp_path, pose.apply), expected)


def test_a_structure_that_was_not_found_gives_neither_true_nor_false(tmp_path):
    relations = ["left of", "not left of", "above", "touching", "not touching", "inside", "larger than"]
    expected = {f"Is the pancreas {relation} the liver?": "not_found" for relation in relations}
    check(scenes.picture(tmp_path), expected | {"Is the liver below the pancreas?": "not_found"})


def test_a_picture_has_no_patient_axes_millimetres_or_hounsfield_units(tmp_path):
    relations = ["anterior to", "superior to", "medial to", "to the patient's left of"]
    expected = {f"Is the stomach {relation} the spleen?": "no_patient_axes" for relation in relations}
    expected |= {
        "What is the area of the spleen?": "no_spacing",
        "How far is the liver from the spleen?": "no_spacing",
        "Is the aorta wider than 30 mm?": "no_spacing",
        "What is the area of the spleen in pixels?": 400,
        "What is the mean HU of the liver?": "no_hounsfield_units",
        "What is the volume of the liver?": "needs_volume",
        "Is the liver larger than the spleen?": True,
    }
    check(scenes.picture(tmp_path), expected)


def test_measurements_with_a_given_spacing(tmp_path):
    expected = {
        "What is the area of the spleen?": 400 * 0.25,
        "What is the area of the spleen in cm2?": 1,
        "What is the diameter of the spleen?": np.hypot(20, 19) * 0.5,
        "How far is the spleen from the stomach?": np.hypot(40, 16) * 0.5,
        "What is the gap between the liver and the spleen?": 40 * 0.5,
        "Is the spleen wider than 1 cm?": True,
        "Is the area of the spleen more than 100 mm2?": "too_close",
        "Which kidney is larger?": "kidney_left",
        "Is the aorta smaller than the stomach?": True,
        "Is the spleen larger than the stomach?": "too_close",
        "Does the liver touch the stomach?": True,
        "Does the liver touch the spleen?": False,
        "Is the gallbladder inside the liver?": True,
        "Does the gallbladder contain the liver?": False,
    }
    check(scenes.picture(tmp_path), expected, spacing_mm=0.5)


def test_a_mask_can_show_that_a_structure_is_absent(tmp_path):
    expected = {"Is the liver visible?": True, "Is there a pancreas?": False, "The pancreas is absent.": True}
    check(scenes.picture(tmp_path), expected)


@pytest.mark.parametrize("prone", [False, True])
def test_a_dicom_slice_gives_patient_axes_and_units(tmp_path, prone):
    expected = {
        "Is the liver left of the spleen?": not prone,
        "Is the stomach above the aorta?": not prone,
        "Is the liver to the patient's left of the spleen?": False,
        "Is the stomach anterior to the aorta?": True,
        "Is the stomach posterior to the aorta?": False,
        "Is the aorta medial to the spleen?": True,
        "Is the aorta lateral to the liver?": False,
        "Is the stomach superior to the aorta?": "needs_volume",
        "What is the area of the spleen?": 400 * 3,
        "What is the mean HU of the stomach?": -20,
        "How far is the spleen from the stomach?": np.hypot(40 * 2, 16 * 1.5),
    }
    check(scenes.dicom_slice(tmp_path, prone=prone), expected)


IN_THE_VOLUME = {
    "Is the spleen superior to the left kidney?": True,
    "Is the liver inferior to the right kidney?": False,
    "Is the liver to the patient's right of the spleen?": True,
    "Is the stomach anterior to the aorta?": True,
    "What is the volume of the spleen?": 6 * 400 * 15 / 1000,
    "What is the mean HU of the aorta?": 200,
    "How far is the spleen from the stomach?": np.linalg.norm([40 * 2, 16 * 1.5, 5]),
}


def test_a_volume(tmp_path):
    expected = {
        "Is the liver left of the spleen?": True,
        "Is the liver above the right kidney?": True,
        "Is the left kidney above the vertebrae?": "ambiguous_direction",
        "What is the total kidney volume?": 6 * (14**2 + 16**2) * 15 / 1000,
        "Is the spleen denser than the stomach?": True,
        "Is the gallbladder inside the liver?": True,
    }
    check(scenes.volume(tmp_path), IN_THE_VOLUME | expected)


@pytest.mark.parametrize("form", LOSSLESS_VOLUMES)
def test_every_lossless_form_of_a_volume_gives_the_same_answers(tmp_path, form):
    inputs = scenes.volume(tmp_path) | {"image": LOSSLESS_VOLUMES[form](tmp_path, scenes.abdomen()[0].T, scenes.AFFINE)}
    check(inputs, dict(list(IN_THE_VOLUME.items())[::2]) | {"What is the mean HU of the aorta?": 200})


def test_the_stored_mask_lies_on_the_grid_of_the_file(tmp_path):
    import nibabel

    values, labels = (reoriented(one.T, scenes.AFFINE, "SAR") for one in scenes.abdomen())
    inputs = scenes.volume(tmp_path) | {"image": nifti(tmp_path / "turned.nii", *values)}
    result = dxgraph.ask(question="Is the aorta visible?", **inputs)
    stored = nibabel.load(result.folder / result.finding("aorta").evidence[0].path)
    assert np.array_equal(stored.dataobj, labels[0]) and np.allclose(stored.affine, labels[1])


def test_a_folder_of_masks_speaks_only_of_the_structures_that_it_names(tmp_path):
    (folder := tmp_path / "segmentations").mkdir()
    labels = scenes.abdomen()[1].T
    for file, name in {
        "liver": "liver",
        "spleen": "spleen",
        "pancreas": "pancreas",
        "vertebrae_L1": "vertebrae",
    }.items():
        nifti(folder / f"{file}.nii.gz", (labels == ontology().ids[name]).astype(np.uint8), scenes.AFFINE)
    expected = {
        "Is the spleen lateral to the liver?": True,
        "Is the liver in front of the spine?": True,
        "Is the pancreas visible?": False,
        "Is the aorta visible?": "untrained_structure",
    }
    check(scenes.volume(tmp_path) | {"mask": folder}, expected)
    only_liver = {"Is the liver visible?": True, "Is the spleen visible?": "untrained_structure"}
    check(scenes.volume(tmp_path) | {"mask": folder / "liver.nii.gz"}, only_liver)


def test_labels_maps_a_mask_with_other_ids(tmp_path):
    expected = {"Is the liver left of the spleen?": False, "Is the aorta visible?": "untrained_structure"}
    check(scenes.picture(tmp_path), expected, labels="liver=1,spleen=5")


def test_each_stage_leaves_its_output_and_each_structure_its_evidence(tmp_path):
    result = dxgraph.ask(
        question="A CT.\nQuestion: Is the stomach left of the splen?\nSay 1 or 0.", **scenes.picture(tmp_path)
    )
    steps = {step.action: step.details for step in result.trace}
    assert list(steps) == ["extract", "route", "parse", "match", "localise", "verify"]
    assert steps["extract"]["question"] == "Question: Is the stomach left of the splen?"
    assert (steps["parse"]["names"], steps["match"]["names"]) == (["stomach", "splen"], ["stomach", "spleen"])
    assert steps["localise"]["centres"] == {"stomach": [59.5, 23.5], "spleen": [99.5, 39.5]}
    assert [one.name for one in result.findings] == ["stomach", "spleen"] and codes(result) == ["respelt"]
    stored = np.asarray(Image.open(result.folder / result.finding("spleen").evidence[0].path))
    assert np.array_equal(stored, scenes.abdomen()[1][scenes.SHOWN])


def test_several_questions_localise_once_until_a_file_changes(tmp_path):
    def reused(inputs):
        result = dxgraph.ask(question="Is the liver left of the spleen?", **inputs)
        return result.answer, next(step.details["reused"] for step in result.trace if step.action == "localise")

    inputs = scenes.picture(tmp_path)
    assert [reused(inputs), reused(inputs)] == [(True, False), (True, True)]
    Image.open(inputs["mask"]).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(inputs["mask"])
    assert reused(inputs) == (False, False)


def test_one_measure_of_several_structures_is_given_for_each(tmp_path):
    expected = {
        "What is the volume of each kidney?": "left kidney 23.0 mL, right kidney 17.6 mL",
        "Attenuation of the spleen and the aorta?": "spleen 50.0 HU, aorta 200.0 HU",
        "Volumes of the spleen and the pancreas?": "not_found",
    }
    check(scenes.volume(tmp_path), expected)


def test_a_question_about_a_condition_does_not_read_the_scan_again(tmp_path, monkeypatch):
    monkeypatch.setitem(READERS, "scan", lambda path: pytest.fail(f"{path} was read again"))
    assert dxgraph.ask(question="Is the spleen enlarged?", **scenes.volume(tmp_path)).answer is False
