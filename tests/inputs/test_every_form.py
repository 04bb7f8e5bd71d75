"""A real case gives the same diagnosis however it was saved. With `-s`, each test prints the differences.

Two things miss the 3% that lossy forms are held to, and docs/inputs.md says by how much: the classifiers' scores, which
see the texture that compression changes, and a colour photograph cut down to a palette, which is warned of.
"""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pydicom.data import get_testdata_file

import dxgraph
from dxgraph.inputs.images import read_cine, read_picture
from dxgraph.inputs.manifests import read_manifest
from tests.inputs import forms

pytestmark = pytest.mark.slow

LOSSLESS, LOSSY = 0.01, 0.03
SCORES = {"classifier", "disc_haemorrhage", "ppa"}
VIEWS = ("a2c_ed", "a2c_es", "a4c_ed", "a4c_es")


def measurements(result):
    return {finding.name: finding.value for finding in result.findings if finding.status != "not_assessed"}


def differences(original, other):
    """Each as a share of the value, or for a score of its scale, 0 to 1."""
    before, after = measurements(original), measurements(other)
    assert (other.status, other.answer, after.keys()) == (original.status, original.answer, before.keys()), other.error
    return {name: abs(after[name] - value) / (1 if name in SCORES else value) for name, value in before.items()}


def assert_the_same(original, diagnose_as, writers, share, folder):
    assert original.status == "decided" or any(finding.status == "uncertain" for finding in original.findings)
    beyond = []
    for number, (form, write) in enumerate(writers.items()):
        (home := folder / str(number)).mkdir()
        found = differences(original, result := diagnose_as(write, home))
        print(f"{form}:", ", ".join(f"{name} {change:.1%}" for name, change in found.items() if change) or "the same")
        if share == LOSSY:
            for name in SCORES & found.keys():
                assert {original.finding(name).status, result.finding(name).status} != {"normal", "abnormal"}, form
                del found[name]
        beyond += [(form, name, change) for name, change in found.items() if change > share]
    assert beyond == []


@pytest.fixture(scope="module")
def retina(photograph):
    """At half its size, which quarters the time that the writers take."""
    return np.asarray(Image.open(photograph).reduce(2))


@pytest.mark.parametrize(
    ("writers", "share"),
    [(forms.LOSSLESS_PICTURES | forms.LOSSLESS_COLOUR, LOSSLESS), (forms.LOSSY_PICTURES | forms.LOSSY_COLOUR, LOSSY)],
    ids=["lossless", "lossy"],
)
def test_a_fundus_photograph(retina, tmp_path, writers, share):
    def diagnose_as(write, folder):
        return dxgraph.diagnose("glaucoma", write(folder, retina), out=folder / "out")

    original = diagnose_as(forms.picture_file("eye.png"), tmp_path)
    assert {"vcdr", "rim_ratio", "classifier"} <= measurements(original).keys()
    assert_the_same(original, diagnose_as, writers, share, tmp_path)


def test_a_photograph_in_256_colours_keeps_its_answer_and_is_warned_of(retina, tmp_path):
    original = dxgraph.diagnose("glaucoma", retina)
    result = dxgraph.diagnose("glaucoma", forms.colour_palette(tmp_path, retina))
    print("palette:", differences(original, result))
    assert [warning.code for warning in result.warnings] == ["few_colours"]


@pytest.mark.parametrize("kind", ["lossless", "lossy", "calibrated"])
def test_the_four_frames_of_an_echo(shared_data, tmp_path, kind):
    row = next(read_manifest(shared_data / "heart/echo/dev.csv"))
    frames = {view: read_picture(row.path(view)).pixels[..., 0] for view in VIEWS}
    scale = {"spacing_mm": float(row.cells["spacing_mm"])}

    def diagnose_as(write, folder, **given):
        for view, pixels in frames.items():
            (folder / view).mkdir()
            given[view] = write(folder / view, pixels)
        return dxgraph.diagnose("heart", **given, sex=row.cells["sex"], out=folder / "out")

    original = diagnose_as(forms.picture_file("frame.png"), tmp_path, **scale)
    assert {"lvef", "edv", "esv", "lv_mass"} <= measurements(original).keys()
    if kind == "calibrated":
        writers = {"dicom": partial(forms.calibrated_echo, **scale), "nifti": partial(forms.slice_nifti, **scale)}
        assert_the_same(original, diagnose_as, writers, LOSSLESS, tmp_path)
    elif kind == "lossless":
        writers = forms.LOSSLESS_PICTURES | forms.LOSSLESS_GREY
        assert_the_same(original, partial(diagnose_as, **scale), writers, LOSSLESS, tmp_path)
    else:
        assert_the_same(original, partial(diagnose_as, **scale), forms.LOSSY_PICTURES, LOSSY, tmp_path)


@pytest.mark.parametrize(
    ("writers", "share"), [(forms.LOSSLESS_FILMS, LOSSLESS), (forms.LOSSY_FILMS, LOSSY)], ids=["lossless", "lossy"]
)
def test_an_echo_cine(tmp_path, writers, share):
    path = Path(get_testdata_file("examples_ybr_color.dcm", download=False))
    frames = read_cine(path).frames

    def diagnose_as(write, folder):
        return dxgraph.diagnose("heart", a4c=write(folder, frames), out=folder / "out")

    assert_the_same(dxgraph.diagnose("heart", a4c=path), diagnose_as, writers, share, tmp_path)
