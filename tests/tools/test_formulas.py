"""Formulas over measurements: their arithmetic on bounds, and the coding agent that writes them for CT."""

import random

import pytest

import dxgraph
from dxgraph.core.errors import PlanError
from dxgraph.tools.coding.action import calculate
from dxgraph.tools.coding.formulas import Formula, UndefinedError
from dxgraph.tools.declarations import Outcome, Unusable
from tests.llm.scripted import ScriptedModel
from tests.tools.test_ct_measurements import UPPER_HALF, abdomen

AXES = {"l": "craniocaudal length", "w": "transverse diameter", "t": "anteroposterior diameter"}
INDEX = "Splenic disease is diagnosed when the splenic index, the product of its three diameters, is above {}."


def worked_out(formula, **operands):
    return calculate(None, None, formula=formula, of=operands)


@pytest.mark.parametrize(
    ("formula", "value", "bound"),
    [
        ("2 * cut + whole", 260, ">="),
        ("whole / cut", 0.6, "<="),
        ("whole - cut", -40, "<="),
        ("min(cut, whole)", 60, None),
    ],
)
def test_a_bound_carries_through_on_its_own_side(formula, value, bound):
    outcome = worked_out(formula, cut=Outcome(value=100.0, bound=">="), whole=60.0)
    assert (outcome.value, outcome.bound) == (pytest.approx(value), bound)


@pytest.mark.parametrize("formula", ["a / b", "a - b", "abs(a - 3 * 100) + 0 * b"])
def test_bounds_that_leave_both_sides_open_give_no_value(formula):
    with pytest.raises(Unusable, match="Only a bound"):
        worked_out(formula, a=Outcome(value=100.0, bound=">="), b=Outcome(value=50.0, bound=">="))


def test_errors_carry_through_and_a_divisor_near_zero_is_refused():
    assert worked_out("a * a", a=Outcome(value=10.0, error=1.0)).error == pytest.approx(21)
    with pytest.raises(Unusable, match="may be zero"):
        worked_out("1 / a", a=Outcome(value=2.0, error=3.0))


@pytest.mark.parametrize("text", ["a / (a + b)", "abs(a - b) ** 2", "(a - b) ** 2", "max(a, -b) * sqrt(abs(b)) - pi"])
def test_the_span_holds_every_value_within_the_operands(text):
    rng, formula = random.Random(0), Formula.parse(text)
    for _ in range(300):
        spans = {name: tuple(sorted(rng.uniform(-5, 9) for _ in "12")) for name in "ab"}
        try:
            low, high = formula.span(spans)
        except UndefinedError:
            continue
        assert low <= formula.span({name: (rng.uniform(*span),) * 2 for name, span in spans.items()})[0] <= high


@pytest.mark.parametrize(
    "text", ["__import__('os')", "a.real", "9 ** 9 ** 9", "a if b else 1", "'a'", "a +", "(" * 300]
)
def test_only_arithmetic_is_a_formula(text):
    with pytest.raises(PlanError):
        Formula.parse(text)


def planned(folder, note, limit, formula, variables):
    wording = "splenic index"
    reading = {"quotes": [note], "inputs": [{"name": "index", "wording": wording, "source": "formula"}]}
    stated = [{"name": name, "measurement": what, "unit": unit} for name, (what, unit) in variables.items()]

    def script(asked):
        if "You write the formula" in asked.text:
            return {"variables": stated, "formula": formula}
        return reading | {"rule": f"index > {limit}"}

    (folder / "note.md").write_text(note)
    model = ScriptedModel(script=script)
    plan = dxgraph.plan("splenic disease", guidelines=folder / "note.md", model=model, reader="model")
    (folder / "plan.yaml").write_text(plan.to_yaml())
    return plan


def diameters(unit):
    return {name: (f"{axis} of the spleen", unit) for name, axis in AXES.items()}


def diagnosed(folder, weight=None, **scene):
    inputs = abdomen(folder, **scene) | ({"weight_kg": weight} if weight else {})
    return dxgraph.diagnose("splenic disease", plan=folder / "plan.yaml", **inputs)


@pytest.mark.parametrize("unit", ["cm", "mm"])
def test_the_coding_agent_uses_the_ct_measurements_and_converts_their_units(tmp_path, unit):
    plan = planned(tmp_path, INDEX.format("300 mL"), "300 mL", "l * w * t", diameters(unit))
    assert [step.action for step in plan.steps] == ["segment_ct", *["measure_ct"] * 3, "calculate"]
    assert "spleen_craniocaudal_length" in " ".join(remark.reason for remark in plan.unconfirmed)
    result = diagnosed(tmp_path)
    assert result.answer is False and result.findings[0].value == pytest.approx(9 * 4 * 7, rel=0.08)
    assert diagnosed(tmp_path, spleen_mm=150).answer is True
    assert diagnosed(tmp_path, spleen_mm=150, slices=UPPER_HALF).status == "inconclusive"
    cut_off = diagnosed(tmp_path, spleen_mm=210, slices=slice(20, None))
    assert cut_off.answer is True and cut_off.findings[0].bound == ">="


def test_a_formula_may_use_the_patients_weight(tmp_path):
    note = "Splenic disease is diagnosed when the splenic index, its volume over body weight, is above 2 mL/kg."
    planned(tmp_path, note, "2 mL/kg", "v / w", {"v": ("spleen volume", "mL"), "w": ("body weight", "kg")})
    assert [diagnosed(tmp_path, weight).answer for weight in (50, 90, None)] == [True, False, None]


@pytest.mark.parametrize(
    ("limit", "formula", "variables", "fault"),
    [
        ("300 mL", "l * w + t", diameters("cm"), "different units"),
        ("300 mL", "l * w / t", diameters("cm"), "the limit is in mL"),
        ("300 mL", "0.58 * l * w * t", diameters("cm"), "0.58 is not in the text"),
        ("300 mL", "300 + l * w * t", diameters("mm"), "its units must give mL"),
        ("300 mL", "l * w * t / 300", diameters("mm"), "its units must give mL"),
        ("300", "l * w * t", diameters("cm"), "does not give l in cm"),
        ("300 mL", "v", {"v": ("volume of the splenic lesion", "mL")}, "no tool measures"),
        ("300 mL", None, {}, ""),
    ],
)
def test_a_formula_that_the_text_does_not_bear_out_gives_no_step(tmp_path, limit, formula, variables, fault):
    plan = planned(tmp_path, INDEX.format(limit), limit, formula, variables)
    assert not plan.steps and fault in plan.unmeasured[0].reason
