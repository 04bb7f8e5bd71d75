"""SAM is trained for a few real steps, and stands in for the bundled segmenter without a prompt."""

import json

import pytest
from PIL import Image

import dxgraph
from tests.llm.real import hub_model
from tests.training.drawn import write_manifest

pytestmark = pytest.mark.slow


def test_a_trained_sam_measures_the_cup_in_the_graph(cli, tmp_path, photograph):
    from safetensors.numpy import load_file

    hub_model("facebook/sam-vit-base")
    Image.open(photograph).resize((512, 512)).save(tmp_path / "eye.png")
    bundled = dxgraph.diagnose("glaucoma", tmp_path / "eye.png", out=tmp_path / "bundled").finding("vcdr")
    mask = next(one.path for one in bundled.evidence if one.kind == "mask")
    manifest = write_manifest(tmp_path / "eyes.csv", [{"fundus": "eye.png", "ref_mask": f"bundled/{mask}"}])

    assert (
        cli("train", "sam", manifest, "--out", "decoder", "--decoder-only", "--sam-size", 128, "--steps", 150).code == 0
    )
    assert cli("train", "sam", manifest, "--out", "adapters", "--from", "decoder", "--steps", 2).code == 0
    decoder, adapters = (load_file(tmp_path / name / "sam.safetensors") for name in ("decoder", "adapters"))
    assert sum(one.size for one in adapters.values()) < 6e6  # of SAM's 94 million
    assert decoder.keys() < adapters.keys() and adapters["after_attention.0.2.weight"].any()

    result = dxgraph.diagnose("glaucoma", tmp_path / "eye.png", weights={"disc-cup": "adapters"})
    assert result.finding("vcdr").value == pytest.approx(bundled.value, abs=0.2)

    description = json.loads((tmp_path / "decoder/model.json").read_text())
    description["sam"]["base_digest"] = "0"
    (tmp_path / "decoder/model.json").write_text(json.dumps(description))
    assert "other weights" in cli("diagnose", "glaucoma", "eye.png", "--weights", "disc-cup=decoder").err
    assert "dxgraph train sam" in cli("train", "segmenter", manifest, "--out", "other", "--from", "adapters").err
