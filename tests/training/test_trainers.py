"""Each trainer takes real steps, and what it writes is loaded and used."""

import csv
import json

import nibabel
import numpy as np
import pytest
from PIL import Image

import dxgraph
from dxgraph.core.settings import Settings
from dxgraph.tools.networks.library import ModelLibrary
from tests.phantoms import shell
from tests.training.drawn import CUP_HEIGHT, drawn_eye, write_manifest, write_plan


def test_a_classifier_learns_and_is_cross_validated(cli, tmp_path, manifest):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/README.md").write_text("# Mine\n\nOur own credits.\n")
    finished = cli("train", "classifier", manifest, "--out", "model", "--size", 98, "--views", 2, "--json")
    assert json.loads(finished.out)["kind"] == "classifier"
    scores = {
        int(row["id"]): float(row["classifier"]) for row in csv.DictReader((tmp_path / "model/out_of_fold.csv").open())
    }
    assert min(scores[n] for n in range(1, 10, 2)) > max(scores[n] for n in range(0, 10, 2))
    card = (tmp_path / "model/README.md").read_text()
    assert card.startswith("# Mine\n\nOur own credits.") and "| all | 10 | 1.000" in card
    assert ModelLibrary(Settings(weights={"mine": "model"})).classifier("mine").spec.classes == ("0", "1")
    assert {path.name for path in (tmp_path / "model/report").iterdir()} == {"roc.svg", "samples.png"}
    step = {"object": "picture", "tool": "classification", "action": "classify", "output": "value"}
    plan = write_plan(tmp_path, step | {"options": {"model": "model"}})
    for cup, expected in ((18, False), (40, True)):
        assert dxgraph.diagnose("sign", drawn_eye(tmp_path, 99, cup)["image"], plan=plan).answer is expected

    rows = list(csv.DictReader(manifest.open()))
    write_manifest(manifest, [row | {"split": "train" if int(row["id"]) < 2 else "test"} for row in rows])
    assert cli("train", "classifier", manifest, "--out", "tuned", "--from", "model", "--views", 2).code == 0
    assert "| all | 8 | 1.000 (1.000 to 1.000) | 1.000" in (tmp_path / "tuned/README.md").read_text()
    first, second = (np.load(tmp_path / name / "head.npz")["weights"][:, 1] for name in ("model", "tuned"))
    assert np.corrcoef(first, second)[0, 1] > 0.95 and not np.array_equal(first, second)


def test_a_stopped_classifier_encodes_only_what_is_left(cli, tmp_path, monkeypatch):
    from dxgraph.tools.networks.classifier import Encoder

    manifest = write_manifest(tmp_path / "eyes.csv", [drawn_eye(tmp_path, n, (18, 40)[n % 2]) for n in range(4)])
    command, real, calls = ["train", "classifier", manifest, "--size", 98, "--views", 2], Encoder.tokens, []
    assert cli(*command, "--out", "unbroken").code == 0

    def dies_once(*arguments):
        calls.append(1)
        if len(calls) == 7:  # a picture takes three: two views, and one saved again
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(Encoder, "tokens", dies_once)
    assert cli(*command, "--out", "resumed").code == 130
    assert cli(*command, "--out", "resumed").code == 0
    assert len(calls) == 4 * 3 + 1 and not (tmp_path / "resumed/checkpoints").exists()
    assert np.array_equal(*(np.load(tmp_path / name / "head.npz")["weights"] for name in ("unbroken", "resumed")))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--label", "ref_nothing"], "two classes"),
        (["--crop", "2"], "no option"),
        (["--pooling", "surround"], "--around"),
        (["--from", "disk-cup"], "disc-cup"),
        (["--from", "disc-cup"], "not a classifier"),
    ],
)
def test_bad_options_are_named(cli, manifest, options, cause):
    finished = cli("train", "classifier", manifest, "--out", "model", *options)
    assert finished.code == 2 and cause in finished.err


@pytest.mark.slow
@pytest.mark.parametrize(
    "design", [["--size", 64], ["--encoder", "image-encoder", "--size", 112]], ids=["unet", "decoder"]
)
def test_a_segmenter_learns_drawn_discs(cli, tmp_path, manifest, design):
    options = ["--region", "disc=1,2", "--region", "cup=2", "--steps", 160, "--holdout", 0.3, *design]
    assert cli("train", "segmenter", manifest, "--out", "model", *options).code == 0
    drawn_eye(tmp_path, 99, 30)
    found = (
        ModelLibrary(Settings(weights={"mine": "model"})).segmenter("mine").outline(Image.open(tmp_path / "99.png")) > 0
    )
    truth = np.asarray(Image.open(tmp_path / "99_mask.png")) > 0
    assert 2 * (found & truth).sum() / (found.sum() + truth.sum()) > 0.85
    assert "| disc |" in (tmp_path / "model/README.md").read_text()
    curve = list(csv.DictReader((tmp_path / "model/report/model_loss.csv").open()))
    assert float(curve[-1]["held_out_loss"]) < float(curve[0]["loss"]) / 2
    assert (tmp_path / "model/report/samples.png").exists() and (tmp_path / "model/report/model_loss.svg").exists()
    step = {"object": "picture", "tool": "segmentation", "action": "segment", "output": "outline"}
    plan = write_plan(tmp_path, step | {"options": {"model": "model"}}, CUP_HEIGHT)
    drawn_eye(tmp_path, 97, 18)
    drawn_eye(tmp_path, 98, 40)
    small, large = (dxgraph.diagnose("sign", f"{n}.png", plan=plan).finding("value").value for n in (97, 98))
    assert [small, large] == pytest.approx([18 / 50, 40 / 50], abs=0.08)

    assert (
        cli("train", "segmenter", manifest, "--out", "cup", "--from", "model", "--region", "pit=2", "--steps", 1).code
        == 0
    )
    cup = ModelLibrary(Settings(weights={"mine": "cup"})).segmenter("mine").outline(Image.open(tmp_path / "99.png")) > 0
    truth = np.asarray(Image.open(tmp_path / "99_mask.png")) == 2
    assert 2 * (cup & truth).sum() / (cup.sum() + truth.sum()) > 0.7


@pytest.mark.slow
def test_an_interrupted_run_ends_as_an_unbroken_one_does(cli, tmp_path, manifest, monkeypatch):
    from dxgraph.training import loop, segmenter_fit

    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 2)
    command = ["train", "segmenter", manifest, "--size", 32, "--steps", 6, "--holdout", 0]
    assert cli(*command, "--out", "unbroken").code == 0
    real, calls = segmenter_fit.region_loss, []

    def dies_once(*arguments, **keywords):
        calls.append(1)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return real(*arguments, **keywords)

    monkeypatch.setattr(segmenter_fit, "region_loss", dies_once)
    assert cli(*command, "--out", "resumed").code == 130
    assert not (tmp_path / "resumed/model.json").exists()
    assert cli(*command, "--out", "resumed").code == 0
    assert len(calls) == 7
    assert (tmp_path / "resumed/model.onnx").read_bytes() == (tmp_path / "unbroken/model.onnx").read_bytes()
    assert "other data or options" in cli(*command, "--seed", 1, "--out", "resumed").err


@pytest.mark.slow
def test_a_fundus_model_takes_the_bundled_shape_and_can_stand_in(cli, tmp_path, manifest, photograph):
    manifest.write_text(manifest.read_text().replace("image", "fundus"))
    assert cli("train", "segmenter", manifest, "--out", "model", "--steps", 2).code == 0
    result = dxgraph.diagnose("glaucoma", photograph, weights={"disc-cup": "model"})
    assert result.status == "inconclusive"  # two steps find no disc, and it must say so
    assert {warning.code for warning in result.warnings} >= {"stale_calibration", "no_disc"}


@pytest.mark.slow
def test_a_model_trained_on_volumes_measures_3d_echo(cli, tmp_path):
    def scan(name, *size):
        mask = nibabel.load(shell(tmp_path / f"{name}_mask.nii", *size, spacing=(2.5, 2.5, 2.5), labels=(1, 2)))
        voxels = np.array([70, 15, 170])[np.asarray(mask.dataobj)] * np.random.default_rng(0).normal(1, 0.1, mask.shape)
        nibabel.save(nibabel.Nifti1Image(voxels.astype(np.float32), mask.affine), tmp_path / f"{name}.nii")
        return f"{name}.nii"

    rows = [{"id": n, "volume_ed": scan(n, 16 + 4 * n, 50, 11), "ref_mask_ed": f"{n}_mask.nii"} for n in range(4)]
    options = ["--modality", "echo3d", "--size", 64, "--steps", 160, "--region", "heart=1,2", "--region", "cavity=1"]
    assert cli("train", "segmenter", write_manifest(tmp_path / "echo.csv", rows), "--out", "model", *options).code == 0
    volumes = {"volume_ed": scan("ed", 26, 46, 10), "volume_es": scan("es", 18, 40, 13)}
    result = dxgraph.diagnose("heart", **volumes, modality="echo", weights={"heart-echo3d": "model"})
    assert result.groups["modality"] == "echo3d"
    assert result.finding("lvef").value == pytest.approx(58, abs=8)


@pytest.mark.slow
def test_a_bundled_model_is_fine_tuned_and_still_measures(cli, tmp_path, manifest, photograph):
    assert cli("train", "segmenter", manifest, "--out", "model", "--from", "disc-cup", "--steps", 2).code == 0
    before, after = (dxgraph.diagnose("glaucoma", photograph, weights=one) for one in ({}, {"disc-cup": "model"}))
    assert after.provenance.weights["disc-cup"] != before.provenance.weights["disc-cup"]
    assert after.finding("vcdr").value == pytest.approx(before.finding("vcdr").value, abs=0.08)
    assert "Before fine-tuning" in (tmp_path / "model/README.md").read_text()
    assert "another folder" in cli("train", "segmenter", manifest, "--out", "model", "--from", "model").err


@pytest.mark.slow
def test_a_fine_tuned_classifier_is_used_by_the_graph(cli, tmp_path, photograph):
    eye = Image.open(photograph).resize((512, 512))
    eye.save(tmp_path / "sick.png")
    eye.rotate(90).save(tmp_path / "well.png")
    rows = [{"fundus": "sick.png", "ref_label": 1}, {"fundus": "well.png", "ref_label": 0}]
    options = ["--from", "glaucoma-classifier", "--views", 1]
    assert cli("train", "classifier", write_manifest(tmp_path / "eyes.csv", rows), "--out", "model", *options).code == 0
    before, after = (
        dxgraph.diagnose("glaucoma", "sick.png", weights=one).finding("classifier").value
        for one in ({}, {"glaucoma-classifier": "model"})
    )
    assert after > max(before, 0.5)
