"""The two worked examples add a condition without changing dxgraph."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

import dxgraph
from dxgraph.inputs.manifests import read_manifest
from tests.conftest import ROOT
from tests.phantoms import shell

PLUG_IN = ROOT / "examples" / "left-atrium"


@pytest.mark.parametrize(("wall_mm", "expected"), [(9, False), (19, True)])
def test_a_note_alone_diagnoses_hypertrophy(tmp_path, wall_mm, expected):
    mask = shell(tmp_path / "mask.nii", 22, 45, wall_mm)
    result = dxgraph.diagnose("hcm", mask_ed=mask, modality="mri", guidelines=ROOT / "examples" / "hcm")
    assert result.answer is expected and [one.name for one in result.findings if one.weight] == ["wall_thickness"]


@pytest.fixture
def with_plug_in(tmp_path):
    """Runs Python where the plug-in's entry points are visible, as an installer would leave them."""
    project = tomllib.loads((PLUG_IN / "pyproject.toml").read_text())["project"]
    (record := tmp_path / "site" / "dxgraph_left_atrium-0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {project['name']}\nVersion: 0\n")
    groups = (
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in entries.items())
        for group, entries in project["entry-points"].items()
    )
    (record / "entry_points.txt").write_text("".join(groups))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(record.parent), str(PLUG_IN / "src")])}
    return lambda *words: subprocess.check_output([sys.executable, *words], env=environment, cwd=tmp_path, text=True)


@pytest.mark.slow
def test_the_plug_in_brings_its_note_and_tool(with_plug_in):
    plan = json.loads(with_plug_in("-m", "dxgraph", "plan", "left atrial enlargement", "--json"))
    assert [step["action"] for step in plan["steps"]] == ["left_atrial_volume"]
    assert {one["abnormal"]["value"] for one in plan["indicators"][0]["variants"]} == {52, 58}


@pytest.mark.slow
def test_the_plug_in_measures_a_real_atrium(with_plug_in, shared_data):
    manifest = shared_data / "heart" / "echo" / "dev.csv"
    row, reference = next(read_manifest(manifest)), with_plug_in(PLUG_IN / "references.py", manifest).splitlines()[1]
    inputs = [f"--set={name}={row.path(name)}" for name in ("a2c_es", "a4c_es")] + [
        "--set=spacing_mm=0.8",
        "--set=sex=f",
    ]
    result = json.loads(with_plug_in("-m", "dxgraph", "diagnose", "lae", *inputs, "--json"))
    assert result["status"] == "decided" and "left-atrium" in result["provenance"]["weights"]
    assert result["findings"][0]["value"] == pytest.approx(float(reference.split(",")[1]), rel=0.3)
