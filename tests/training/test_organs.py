import json

import numpy as np
import pytest
from PIL import Image

from dxgraph.core.settings import Settings
from dxgraph.tools.networks.library import ModelLibrary
from tests.phantoms import trunk

pytestmark = pytest.mark.slow


@pytest.fixture
def manifest(tmp_path):
    """Five patients with only the liver outlined, and one with everything."""
    rows = ["id,patient,image,ref_mask,classes"]
    for number in range(6):
        grey, labels = trunk(shift=0.01 * number)
        Image.fromarray(grey).save(tmp_path / f"{number}.png")
        Image.fromarray(labels * (labels == 1) if number else labels).save(tmp_path / f"{number}_mask.png")
        rows.append(f"{number},p{number},{number}.png,{number}_mask.png,{'liver' if number else 'all'}")
    (tmp_path / "classes.csv").write_text("id,name\n1,liver\n2,vertebrae\n3,autochthon_right\n4,autochthon_left\n")
    (tmp_path / "slices.csv").write_text("\n".join(rows))
    return tmp_path / "slices.csv"


def test_an_unlabelled_pixel_may_be_any_class_that_the_mask_does_not_cover():
    import torch

    from dxgraph.training.organs.fitting import partial_label_loss
    from dxgraph.training.organs.slices import UNLABELLED

    def loss(said):
        logits = 20 * torch.nn.functional.one_hot(torch.tensor([[[said]]]), 3).permute(0, 3, 1, 2).float()
        return partial_label_loss(logits, torch.tensor([[[UNLABELLED]]]), torch.tensor([[False, True, False]])).item()

    assert [loss(0), loss(2)] == pytest.approx([0, 0], abs=1e-4)
    assert loss(1) > 10


def test_a_trained_model_knows_every_class_and_which_were_measured(cli, manifest, tmp_path):
    assert cli("train", "organs", manifest, "--out", "organs", "--steps", 120, "--size", 64).code == 0
    finder = ModelLibrary(Settings(weights={"ct-organs": str(tmp_path / "organs")})).organs("ct-organs")
    liver, spine = finder.spec.classes["liver"], finder.spec.classes["vertebrae"]
    assert (liver.patients, liver.validated_on, liver.recall, liver.shows_side) == (6, 1, 1.0, True)
    assert (spine.patients, spine.recall, spine.shows_side) == (1, None, False)
    grey, labels = trunk(shift=-0.02)
    found = finder.find(grey, upright=True).found
    for name, label in (("liver", 1), ("vertebrae", 2)):
        assert np.argwhere(found[name].mask).mean(0) == pytest.approx(np.argwhere(labels == label).mean(0), abs=6)


def test_the_bundled_model_can_be_fine_tuned(cli, manifest, tmp_path):
    assert cli("train", "organs", manifest, "--out", "tuned", "--steps", 2, "--from", "ct-organs").code == 0
    assert len(json.loads((tmp_path / "tuned" / "model.json").read_text())["classes"]) == 4
    assert "Fine-tuned from ct-organs" in (tmp_path / "tuned" / "README.md").read_text()


def test_a_label_without_a_name_is_refused(cli, manifest, tmp_path):
    (tmp_path / "classes.csv").write_text("id,name\n1,liver\n")
    done = cli("train", "organs", manifest, "--out", "organs")
    assert done.code == 2
    assert "classes.csv has no name for the label 2" in done.err
