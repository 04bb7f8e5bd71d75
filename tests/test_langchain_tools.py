import json
from pathlib import Path

import pytest
from langchain_core.utils.function_calling import convert_to_openai_tool

from dxgraph.core.errors import InputError
from dxgraph.langchain_tools import as_langchain_tool
from dxgraph.tools.registry import load_registry
from tests.llm.scripted import ScriptedModel
from tests.phantoms import disc_mask

FORMULA = {"on": "weight_kg", "options": {"formula": "weight_kg / height_cm", "of": ["weight_kg", "height_cm"]}}


@pytest.fixture
def call(tmp_path):
    def run(action, arguments, **options):
        tool = as_langchain_tool(action, out=tmp_path / "out", **options)
        return tool.invoke({"type": "tool_call", "id": "1", "name": tool.name, "args": arguments})

    return run


def test_every_action_converts():
    for key, action in load_registry().actions.items():
        prompted = {"on": "fundus", "options": {"prompt": "disc_cup"}} if "prompt" in action.refers else {}
        prompted = FORMULA if "of" in action.refers else prompted
        offered = convert_to_openai_tool(as_langchain_tool(key, **prompted))["function"]
        assert offered["description"].startswith(action.about) and offered["parameters"]["properties"], key


def test_a_call_runs_the_steps_behind_the_action(call, tmp_path):
    mask = {"mask": str(disc_mask(tmp_path / "mask.png", 150))}
    ratio = json.loads(call("measurement.vertical_cup_to_disc_ratio", mask).content)
    outline = json.loads(call("segmentation.read_disc_and_cup", mask).content)
    assert (ratio["name"], ratio["value"], ratio["status"]) == ("vcdr", 0.75, "measured")
    assert outline["files"] != ratio["files"] and Path(outline["files"][0]).is_file()


def test_a_formula_is_worked_out_from_the_arguments(call):
    said = call("coding.calculate", {"weight_kg": 80, "height_cm": 160}, **FORMULA)
    assert json.loads(said.content)["value"] == 0.5


def test_an_open_action_takes_its_option_from_the_agent_unless_it_is_fixed(call, photograph):
    vision = ScriptedModel(script=["Yes."])
    said = call("vqa.ask", {"picture": str(photograph), "question": "Are there exudates?"}, vision_model=vision)
    assert json.loads(said.content)["value"] is True and "exudates" in vision.requests[0].text
    assert list(as_langchain_tool("vqa.ask", options={"question": "Exudates?"}).args) == ["picture"]


def test_an_agent_is_told_what_went_wrong(call):
    doubted = json.loads(call("record.read_pressure", {"iop": 900}).content)
    assert (doubted["value"], doubted["status"]) == (None, "not_assessed") and "another unit" in doubted["reason"]
    missing = call("measurement.vertical_cup_to_disc_ratio", {"fundus": "absent.jpg"})
    assert missing.status == "error" and "absent.jpg: no such file" in missing.content
    assert call("record.read_pressure", {}).status == "error"


@pytest.mark.parametrize(
    ("action", "options", "said"),
    [("vqa.tell", {}, "no action"), ("sam.segment", {}, "prompt"), ("vqa.ask", {"colour": 1}, "no option colour")],
)
def test_a_tool_that_could_not_run_is_not_made(action, options, said):
    with pytest.raises(InputError, match=said):
        as_langchain_tool(action, options=options)
