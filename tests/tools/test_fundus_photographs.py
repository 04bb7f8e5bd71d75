"""The bundled models on a real photograph, on spoilt copies of it, and on pictures of other things."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps
from pydicom.data import get_testdata_file

import dxgraph
from dxgraph.tools.declarations import Unusable
from dxgraph.tools.fundus.checks import Signs, check

DISC_CENTRE = (225, 650)


@pytest.fixture(scope="module")
def original(photograph):
    return dxgraph.diagnose("glaucoma", fundus=photograph, offline=True)


def diagnose_copy(tmp_path, image, **inputs):
    image.save(path := tmp_path / "copy.png", compress_level=0)
    return dxgraph.diagnose("glaucoma", path, **inputs)


def test_a_normal_eye(original, photograph):
    assert (original.status, original.answer) == ("decided", False)
    assert 0.15 < original.finding("vcdr").value < 0.55
    assert original.finding("classifier").citations[0].source.startswith("models/glaucoma-classifier")
    assert original.finding("ppa").status == "not_assessed"
    assert original.provenance.model_calls == 0


def test_the_mask_covers_the_photograph_and_bears_out_the_ratio(original, photograph):
    mask = Image.open(original.folder / original.finding("vcdr").evidence[0].path)
    assert (mask.mode, mask.size) == ("L", Image.open(photograph).size)
    labels = np.asarray(mask)
    assert labels[DISC_CENTRE[::-1]] > 0
    ratio = (labels == 2).any(axis=1).sum() / (labels > 0).any(axis=1).sum()
    assert ratio == pytest.approx(original.finding("vcdr").value, abs=0.015)


@pytest.mark.parametrize(
    ("change", "tolerance"),
    [
        (lambda image: ImageOps.expand(image, (300, 80), "white"), 0.001),
        (lambda image: ImageOps.expand(image, (80, 300), "black"), 0.001),
        (ImageOps.mirror, 0.02),
        (lambda image: image.resize((700, 700)), 0.02),
        (lambda image: image.crop((95, 520, 355, 780)), 0.06),
    ],
    ids=["white border", "black border", "mirrored", "smaller", "disc crop"],
)
def test_the_ratio_does_not_depend_on_framing(tmp_path, photograph, original, change, tolerance):
    result = diagnose_copy(tmp_path, change(Image.open(photograph)))
    assert result.finding("vcdr").value == pytest.approx(original.finding("vcdr").value, abs=tolerance)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: image.filter(ImageFilter.GaussianBlur(10)),
        lambda image: image.point(lambda value: value * 0.08),
        lambda image: image.crop((520, 250, 1300, 1100)),
        lambda image: image.resize((96, 96)),
        lambda image: Image.new("RGB", (500, 500)),
        lambda image: Image.new("RGB", (1, 1), "red"),
        lambda image: Image.fromarray(np.random.default_rng(0).integers(0, 256, (400, 400, 3), np.uint8)),
    ],
    ids=["blurred", "dark", "no disc", "tiny", "black", "one pixel", "noise"],
)
def test_a_picture_that_cannot_be_measured_is_inconclusive(tmp_path, photograph, spoil):
    result = diagnose_copy(tmp_path, spoil(Image.open(photograph)), iop=14)
    assert (result.status, result.answer) == ("inconclusive", None)
    assert "copy.png" in result.finding("vcdr").reason


def test_no_other_sample_picture_is_decided(photograph):
    others = [path for path in photograph.parent.glob("*.*g") if path != photograph]
    others += [get_testdata_file(name, download=False) for name in ("CT_small.dcm", "examples_rgb_color.dcm")]
    assert len(others) > 20
    assert {dxgraph.diagnose("glaucoma", fundus=path).status for path in others} == {"inconclusive"}


def test_the_fellow_eye_gives_an_asymmetry(tmp_path, photograph):
    ImageOps.mirror(Image.open(photograph)).save(fellow := tmp_path / "fellow.jpg", quality=95)
    asymmetry = dxgraph.diagnose("glaucoma", fundus=photograph, fellow_fundus=fellow).finding("vcdr_asymmetry")
    assert (asymmetry.value < 0.03, asymmetry.status) == (True, "normal")
    assert {item.source for item in asymmetry.evidence} == {"fundus", "fellow_fundus"}


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ({"cup_outside": 0.4}, "cup_outside_disc"),
        ({"ratio_shift": 0.3}, "unstable_ratio"),
        ({"cut_off": 0.4}, "disc_cut_off"),
        ({"certainty": 0.75}, "no_disc"),
    ],
)
def test_checks_on_the_outline(fault, code):
    sound = Signs(90, 220, 25, 0.33, 0.88, 1.0, 0, 0, 0.03)
    check(sound)
    with pytest.raises(Unusable) as raised:
        check(replace(sound, **fault))
    assert raised.value.code == code


def test_an_array_in_bgr_order_gives_the_same_values(original, photograph):
    result = dxgraph.diagnose("glaucoma", fundus=np.asarray(Image.open(photograph))[..., ::-1])
    assert [warning.code for warning in result.warnings] == ["channels_swapped"]
    for name in ("vcdr", "classifier"):
        assert result.finding(name).value == pytest.approx(original.finding(name).value, abs=0.005)


def test_the_haemorrhage_score_has_no_vote(original, photograph, monkeypatch):
    assert (original.finding("disc_haemorrhage").status, original.finding("disc_haemorrhage").weight) == ("normal", 0)
    monkeypatch.setattr("dxgraph.tools.networks.classifier.Classifier.probabilities", lambda *_: np.array([0.01, 0.99]))
    monkeypatch.setattr("dxgraph.graph.recognition.recognise_modality", lambda *_: "fundus")
    high = dxgraph.diagnose("glaucoma", fundus=photograph).finding("disc_haemorrhage")
    assert (high.value, high.status, high.weight) == (0.99, "measured", 0)
